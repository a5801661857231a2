// Finding the binary and the debug file of a module.
#pragma once

#include "Binary/Debuginfod.h"
#include "Binary/ElfFile.h"
#include "Support/Diagnostics.h"

#include <map>
#include <set>

namespace memprof::detail {

/// How far a search goes beyond the places that were named.
enum class Reach : uint8_t {
  Named,           ///< No further, so that the result is the same anywhere.
  OwnLibraries,    ///< To the program's libraries, as the loader finds them.
  SystemLibraries, ///< To this machine's libraries and debug files too.
};

struct SearchOptions {
  std::vector<std::string> Binaries;
  std::vector<std::string> BinaryPaths; ///< Searched recursively.
  std::vector<std::string> DebugDirectories;
  bool UseDebuginfod = false;
  Reach UpTo = Reach::Named;
};

struct ModuleFiles {
  std::shared_ptr<ElfFile> Binary; ///< Null if none was found.
  /// The file with the best symbols: Binary, or its separate debug file.
  std::shared_ptr<ElfFile> Debug;
  /// Turns the module's addresses into ELF virtual addresses.
  uint64_t Shift = 0;
};

/// The warning about a named file that served no input.
std::string describeUnused(StringRef Path);

class BinaryFinder {
public:
  /// Opens the named binaries. Directories are read when first needed.
  static Expected<std::unique_ptr<BinaryFinder>>
  create(const SearchOptions &Options, unsigned Threads, Diagnostics &Diag);

  /// From now on, also searches these, one level deep.
  void setNearbyDirectories(std::vector<std::string> Directories);

  /// \p Addresses help to choose among binaries of one shape.
  /// Debug directories and servers are asked only if the module is \p Needed.
  ModuleFiles find(const Module &Wanted, ArrayRef<uint64_t> Addresses,
                   bool Needed);

  /// The separate debug file of \p Binary if it needs and has one, else itself.
  std::shared_ptr<ElfFile> debugFileOf(const std::shared_ptr<ElfFile> &Binary);

  /// The best file with this build id, wherever debug files are looked for.
  std::shared_ptr<ElfFile> findDebugFile(const std::string &BuildId);

  /// The file that a search has opened at \p Path, or null.
  std::shared_ptr<ElfFile> opened(const std::string &Path) const {
    auto Found = Opened.find(Path);
    return Found == Opened.end() ? nullptr : Found->second;
  }

  ArrayRef<std::shared_ptr<ElfFile>> named() const { return Named; }
  /// The named binaries that no module has matched.
  std::vector<std::string> unused() const;
  /// Where .dwo and .dwp files may be, other than beside their binary.
  std::vector<std::string> splitDirectories() const;
  /// What was looked at, for a message about a failed search.
  std::string describeSearch();
  void warnOfAmbiguity(StringRef Paths, bool AmongTwins);

private:
  BinaryFinder(SearchOptions Options, unsigned Threads, Diagnostics &Diag)
      : Options(std::move(Options)), Threads(Threads), Diag(Diag) {}

  const std::vector<ElfHeaders> &scanned();
  std::shared_ptr<ElfFile> openOnce(const std::string &Path);
  std::shared_ptr<ElfFile> findByBuildId(const std::string &BuildId);
  std::shared_ptr<ElfFile> findImage(const std::string &BuildId);
  std::shared_ptr<ElfFile> findByShape(const Module &Wanted,
                                       ArrayRef<uint64_t> Addresses);
  std::shared_ptr<ElfFile> searchByBuildId(const std::string &BuildId);
  std::shared_ptr<ElfFile> followDebugLink(const ElfFile &Binary);
  std::vector<std::string> debugDirectories() const;

  SearchOptions Options;
  std::vector<std::string> Nearby;
  unsigned Threads;
  Diagnostics &Diag;
  std::vector<std::shared_ptr<ElfFile>> Named;
  std::set<const ElfHeaders *> Used;
  std::optional<std::vector<ElfHeaders>> Scanned;
  std::map<std::string, std::shared_ptr<ElfFile>> Opened;
  std::map<std::shared_ptr<ElfFile>, std::shared_ptr<ElfFile>> DebugFiles;
  std::set<std::string> Ambiguous; ///< Those that have been warned of.
  std::unique_ptr<Debuginfod> Servers;
};

} // namespace memprof::detail
