#include "Record/ProcessTree.h"

#include "Support/InputFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <filesystem>
#include <map>
#include <optional>

#include <unistd.h>

namespace memprof::detail {

/// Empty if the process has ended, as it may at any time.
static std::string readEntry(pid_t Id, StringRef Name) {
  auto File =
      llvm::MemoryBuffer::getFileAsStream(formatStr("/proc/{0}/{1}", Id, Name));
  return File ? (*File)->getBuffer().str() : "";
}

static std::optional<ProcessInfo> describe(pid_t Id) {
  std::string Line = readEntry(Id, "stat");
  // Numbered as in proc(5). The second, the name, may hold anything.
  llvm::SmallVector<StringRef, 56> Fields(3);
  StringRef(Line).rsplit(") ").second.split(Fields, ' ');
  ProcessInfo Info{Id};
  uint64_t Caught = 0;
  if (Fields.size() <= 34 || Fields[3] == "Z" ||
      Fields[4].getAsInteger(10, Info.Parent) ||
      Fields[22].getAsInteger(10, Info.StartTime) ||
      Fields[28].getAsInteger(10, Info.StackStart) ||
      Fields[34].getAsInteger(10, Caught))
    return std::nullopt;
  for (int Fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
    Caught &= ~(uint64_t{1} << (Fault - 1));
  Info.CatchesSignals = Caught;
  return Info;
}

std::vector<ProcessInfo> descendants() {
  std::multimap<pid_t, ProcessInfo> ByParent;
  if (auto Entries = llvm::expectedToOptional(listDirectory("/proc")))
    for (const std::string &Path : *Entries)
      if (pid_t Id = 0; llvm::to_integer(llvm::sys::path::filename(Path), Id))
        if (std::optional<ProcessInfo> Info = describe(Id))
          ByParent.emplace(Info->Parent, *Info);
  std::vector<ProcessInfo> Found;
  auto AddChildren = [&](pid_t Parent) {
    while (auto Child = ByParent.extract(Parent))
      Found.push_back(Child.mapped());
  };
  AddChildren(getpid());
  for (size_t Next = 0; Next < Found.size();)
    AddChildren(Found[Next++].Id);
  return Found;
}

std::vector<std::string> codeFilesOf(pid_t Id) {
  std::vector<std::string> Paths;
  std::string Maps = readEntry(Id, "maps");
  for (StringRef Line : llvm::split(Maps, '\n'))
    if (StringRef Path = Line.substr(Line.find('/'));
        !Path.empty() && Line.split(' ').second.take_front(4).contains('x'))
      Paths.push_back(Path.str());
  return Paths;
}

std::string programOf(pid_t Id) {
  std::error_code Ended;
  return std::filesystem::read_symlink(formatStr("/proc/{0}/exe", Id), Ended);
}

} // namespace memprof::detail
