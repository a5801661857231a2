#include "Binary/DirectoryScan.h"

#include "Support/Parallel.h"

#include "llvm/Support/FileSystem.h"

#include <set>

namespace fs = llvm::sys::fs;

namespace memprof::detail {

static void collectFiles(const std::string &Root, bool Recursive,
                         std::set<fs::UniqueID> &Seen,
                         std::vector<std::string> &Files) {
  for (std::vector<std::string> Pending = {Root}; !Pending.empty();) {
    std::string Path = std::move(Pending.back());
    Pending.pop_back();
    fs::file_status Status;
    if (fs::status(Path, Status))
      continue;
    bool Enter = fs::is_directory(Status) && (Recursive || Path == Root);
    if (!(Enter || fs::is_regular_file(Status)) ||
        !Seen.insert(Status.getUniqueID()).second)
      continue;
    if (!Enter)
      Files.push_back(std::move(Path));
    else if (auto Entries = llvm::expectedToOptional(listDirectory(Path)))
      Pending.insert(Pending.end(), Entries->rbegin(), Entries->rend());
  }
}

std::vector<ElfHeaders> scanDirectories(ArrayRef<std::string> Trees,
                                        ArrayRef<std::string> Flat,
                                        unsigned Threads) {
  std::set<fs::UniqueID> Seen;
  std::vector<std::string> Files;
  for (const std::string &Root : Trees)
    collectFiles(Root, true, Seen, Files);
  for (const std::string &Root : Flat)
    collectFiles(Root, false, Seen, Files);

  std::vector<ElfHeaders> Found(Files.size());
  constexpr size_t WorthAThread = 64;
  parallelFor(Files.size() > WorthAThread ? Threads : 1, Files.size(),
              [&](size_t I) {
                if (std::shared_ptr<ElfFile> File = ElfFile::probe(Files[I]))
                  Found[I] = static_cast<const ElfHeaders &>(*File);
              });
  std::erase_if(Found, [](const ElfHeaders &File) {
    return File.Code.empty() && File.BuildId.empty();
  });
  return Found;
}

} // namespace memprof::detail
