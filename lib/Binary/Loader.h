// A program's libraries, found as the dynamic loader finds them. Nothing is
// run.
#pragma once

#include "Binary/DynamicInfo.h"
#include "Binary/SystemLibraries.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <functional>
#include <set>

namespace memprof::detail {

struct Library {
  std::string Name; ///< As DT_NEEDED has it.
  ElfPtr File;      ///< Null if none was found.
  /// It is a system library. An instrumented library never is, wherever it has
  /// been installed.
  bool IsSystem = false;
};

/// Whether the library in \p File is the system's, going by where it lies.
bool isSystemLibrary(const ElfFile &File);

/// Follows DT_NEEDED through RPATH, LD_LIBRARY_PATH, RUNPATH and the system's
/// directories.
class Loader {
public:
  /// Of the files of one name, takes the first that \p Prefer accepts, or else
  /// the first, which is the one that the loader would take today.
  Loader(Candidates &Files, SystemLibraries &System,
         std::function<bool(const ElfFile &)> Prefer = nullptr);

  /// The libraries that \p Root adds to the process, in the order of loading.
  /// The first root is the program, and any other is as if it were dlopened.
  std::vector<Library> load(const ElfPtr &Root);

  /// The directories where dlopen would look for a plugin, without the
  /// system's.
  std::vector<std::string> pluginDirectories() const;

private:
  struct Object {
    ElfPtr File;
    const Object *LoadedBy = nullptr;
    DynamicInfo Info;
    std::string Origin;
    /// The directories to search for what it needs, in order.
    std::vector<std::string> Directories;
  };
  void add(const ElfPtr &File, const Object *LoadedBy);
  Library find(StringRef Name, const Object &For);

  Candidates &Files;
  SystemLibraries &System;
  std::function<bool(const ElfFile &)> Prefer;
  std::deque<Object> Objects;
  size_t Followed = 0; ///< The number of Objects whose DT_NEEDED is done.
  llvm::StringSet<> Names;
  std::set<std::string> Loaded; ///< Build ids, or else paths.
};

/// Returns the libraries that \p Program would start with in this environment,
/// except system libraries and missing ones. A script has none.
Expected<std::vector<Library>> ownLibrariesOf(const std::string &Program);

} // namespace memprof::detail
