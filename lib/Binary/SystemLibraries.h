// Lists the system libraries of this machine.
#pragma once

#include "Binary/Candidates.h"
#include "Binary/Hwcaps.h"
#include "Binary/LoaderCache.h"
#include "Model/Runtime.h"

#include <optional>

namespace memprof::detail {

/// Whether \p Path, with its links resolved, is where a distribution keeps
/// libraries: /usr/lib, /lib64 and the like.
bool isSystemPath(StringRef Path);

/// Whether \p BuildId is that of the library that this kernel maps into every
/// process, and that has no file.
bool isVdso(StringRef BuildId);

/// Where the loader looks last: in its cache, and in its default directories.
class SystemLibraries {
public:
  explicit SystemLibraries(Candidates &Files,
                           HwcapsOf Machine = HwcapsOf::AnyMachine)
      : Files(Files), Machine(Machine) {}

  HwcapsOf machine() const { return Machine; }

  /// The paths at which a library called \p Name may be.
  std::vector<std::string> pathsOf(StringRef Name);
  /// The path of every library, the language runtimes first.
  std::vector<std::string> all();

private:
  void readCache();

  Candidates &Files;
  HwcapsOf Machine;
  FileBytes Cache;
  std::optional<std::vector<CachedLibrary>> Cached;
  std::vector<std::string> DefaultDirectories;
};

} // namespace memprof::detail
