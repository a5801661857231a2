#include "Support/InputLog.h"

#include "llvm/Support/FileSystem.h"

#include <map>
#include <mutex>

#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace memprof::detail {

static std::mutex Lock;
/// Counts the reads of each path. Paths are resolved to files only if the
/// output exists already, which it seldom does.
static std::optional<std::map<std::string, int>> Reads;

void startInputLog() { Reads.emplace(); }

static void count(llvm::StringRef Path, int Change) {
  std::scoped_lock Held(Lock);
  if (Reads) {
    int &Count = (*Reads)[Path.str()];
    Count = std::max(Count + Change, 0);
  }
}

void noteInput(llvm::StringRef Path) { count(Path, 1); }

void forgetInput(llvm::StringRef Path) { count(Path, -1); }

static std::optional<fs::UniqueID> identify(llvm::StringRef Path, int Stream) {
  fs::file_status Status;
  if ((Path == "-" ? fs::status(Stream, Status) : fs::status(Path, Status)) ||
      !fs::is_regular_file(Status))
    return std::nullopt;
  return Status.getUniqueID();
}

std::optional<std::string> inputAt(llvm::StringRef Path) {
  std::optional<fs::UniqueID> Output = identify(Path, STDOUT_FILENO);
  std::scoped_lock Held(Lock);
  if (Output && Reads)
    for (const auto &[Input, Count] : *Reads)
      if (Count && identify(Input, STDIN_FILENO) == Output)
        return Input;
  return std::nullopt;
}

} // namespace memprof::detail
