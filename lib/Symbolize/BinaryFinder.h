// Finding the binary and the debug file of a module.
#pragma once

#include "Support/Diagnostics.h"
#include "Symbolize/Debuginfod.h"
#include "Symbolize/ElfFile.h"

#include <map>
#include <set>

namespace memprof {

struct SearchOptions {
  std::vector<std::string> Binaries;
  std::vector<std::string> BinaryPaths;       ///< Searched recursively.
  std::vector<std::string> NearbyDirectories; ///< Searched one level deep.
  std::vector<std::string> DebugDirectories;
  std::vector<std::string> GsymFiles;
  bool UseDebuginfod = false;
};

struct ModuleFiles {
  std::shared_ptr<ElfFile> Binary; ///< Null if none was found.
  /// The file with the best symbols: Binary, or its separate debug file.
  std::shared_ptr<ElfFile> Debug;
  /// Turns the module's addresses into ELF virtual addresses.
  uint64_t Shift = 0;
};

class BinaryFinder {
public:
  /// Opens the named binaries. Directories are read when first needed.
  static Expected<std::unique_ptr<BinaryFinder>>
  create(const SearchOptions &Options, unsigned Threads, Diagnostics &Diag);

  /// \p Addresses help to choose among binaries of one shape.
  /// Debug directories and servers are asked only if the module is \p Needed.
  ModuleFiles find(const Module &Wanted, ArrayRef<uint64_t> Addresses,
                   bool Needed);

  /// The separate debug file of \p Binary if it needs and has one, else itself.
  std::shared_ptr<ElfFile> debugFileOf(const std::shared_ptr<ElfFile> &Binary);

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
  unsigned Threads;
  Diagnostics &Diag;
  std::vector<std::shared_ptr<ElfFile>> Named;
  std::set<const ElfHeaders *> Used;
  std::optional<std::vector<ElfHeaders>> Scanned;
  std::map<std::string, std::shared_ptr<ElfFile>> Opened;
  std::unique_ptr<Debuginfod> Servers;
};

} // namespace memprof
