// Finding the libraries of a profiled process where the loader found them.
#pragma once

#include "Binary/DirectoryScan.h"
#include "Binary/SystemLibraries.h"

#include <map>

namespace memprof::detail {

/// One module of a process, and what is known of its file so far.
struct LoadedModule {
  StringRef BuildId;
  /// Some stack enters it, so a long search is justified.
  bool IsWanted = false;
  ElfPtr Image;

  /// The file with its build id that the loader could have taken.
  ElfPtr Loaded;
  /// That file is a system library.
  bool InSystem = false;
  /// If there is none: the library that the order of loading suggests, and
  /// whether the system has one of that name.
  std::string LikelyName;
  bool LikelySystem = false;
};

class LibrarySearch {
public:
  LibrarySearch(Candidates &Files, unsigned Threads)
      : Files(Files), System(Files), Threads(Threads) {}

  /// Fills in \p Process, which is in the order of loading: the program first.
  void locate(llvm::MutableArrayRef<LoadedModule> Process);

  /// The system's libraries that are called \p Name, of whatever build.
  std::vector<ElfPtr> systemLibrariesCalled(StringRef Name);

private:
  ElfPtr findPlugin(StringRef BuildId, ArrayRef<std::string> Directories);
  ElfPtr findInSystem(StringRef BuildId);

  Candidates &Files;
  SystemLibraries System;
  unsigned Threads;
  std::map<std::string, DirectoryScan> Scans;
  /// The system's libraries are read only until the wanted one turns up.
  std::optional<std::vector<std::string>> Unread;
  std::map<std::string, std::string, std::less<>> SystemById;
};

} // namespace memprof::detail
