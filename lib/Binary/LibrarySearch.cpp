#include "Binary/LibrarySearch.h"

#include "Binary/Loader.h"
#include "Binary/ModuleMatch.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace memprof::detail {

std::vector<ElfPtr> LibrarySearch::systemLibrariesCalled(StringRef Name) {
  std::vector<ElfPtr> Found;
  if (!Name.empty())
    for (const std::string &Path : System.pathsOf(Name))
      if (ElfPtr File = Files.open(Path))
        Found.push_back(std::move(File));
  return Found;
}

ElfPtr LibrarySearch::findPlugin(StringRef BuildId,
                                 ArrayRef<std::string> Directories) {
  for (const std::string &Directory : Directories) {
    const DirectoryScan &Scan =
        Scans
            .try_emplace(Directory, ArrayRef<std::string>(), Directory, Files,
                         Threads)
            .first->second;
    for (const std::string &Path : Scan.withId(BuildId))
      if (ElfPtr File = Files.open(Path))
        return File;
  }
  return nullptr;
}

ElfPtr LibrarySearch::findInSystem(StringRef BuildId) {
  if (!Unread) {
    Unread = System.all();
    std::ranges::reverse(*Unread);
  }
  std::string Id = recordedId(BuildId).str();
  for (; !SystemById.contains(Id) && !Unread->empty(); Unread->pop_back())
    // The cache may be stale, and its dead links need no message.
    if (llvm::sys::fs::exists(Unread->back()))
      if (std::optional<ElfSummary> File = Files.summarize(Unread->back()))
        SystemById.try_emplace(recordedId(File->BuildId).str(), File->Path);
  auto Found = SystemById.find(Id);
  return Found == SystemById.end() ? nullptr : Files.open(Found->second);
}

void LibrarySearch::locate(llvm::MutableArrayRef<LoadedModule> Process) {
  llvm::StringMap<size_t> ById;
  for (auto [Index, Each] : llvm::enumerate(Process))
    if (!Each.BuildId.empty())
      ById.try_emplace(recordedId(Each.BuildId), Index);
  auto Lookup = [&](const ElfPtr &File) {
    return File ? ById.find(recordedId(File->BuildId)) : ById.end();
  };

  Loader Walk(Files, System, [&](const ElfFile &File) {
    return ById.contains(recordedId(File.BuildId));
  });
  auto Load = [&](const ElfPtr &Root) {
    std::vector<Library> Libraries = Walk.load(Root);
    for (const Library &Each : Libraries)
      if (auto Known = Lookup(Each.File); Known != ById.end()) {
        Process[Known->second].Loaded = Each.File;
        Process[Known->second].InSystem = Each.IsSystem;
      }
    return Libraries;
  };

  if (!Process.empty() && Process.front().Image) {
    // The vDSO follows the program, and the libraries follow it.
    size_t Next = 2;
    for (const Library &Each : Load(Process.front().Image)) {
      if (auto Known = Lookup(Each.File); Known != ById.end()) {
        Next = Known->second;
      } else if (Next < Process.size() && !Process[Next].Loaded) {
        Process[Next].LikelyName = Each.Name;
        Process[Next].LikelySystem =
            Each.IsSystem || isRuntimeLibrary(Each.Name);
      } else {
        continue;
      }
      ++Next;
    }
  }

  // The rest were preloaded or dlopened, and need libraries of their own.
  std::optional<std::vector<std::string>> Directories;
  for (LoadedModule &Each : Process.drop_front(!Process.empty())) {
    if (Each.Loaded || (Each.InSystem = isVdso(Each.BuildId)))
      continue;
    if (!Each.Image && Each.IsWanted && !Each.BuildId.empty()) {
      if (!Directories)
        Directories = Walk.pluginDirectories();
      if ((Each.Loaded = findPlugin(Each.BuildId, *Directories)))
        Each.InSystem = isSystemLibrary(*Each.Loaded);
      else if (Each.LikelyName.empty() &&
               (Each.Loaded = findInSystem(Each.BuildId)))
        Each.InSystem = !isInstrumented(*Each.Loaded);
    }
    if (ElfPtr Root = Each.Image ? Each.Image : Each.Loaded) {
      Load(Root);
      Directories.reset();
    }
  }
}

} // namespace memprof::detail
