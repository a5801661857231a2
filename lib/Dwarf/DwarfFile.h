// The DWARF of one binary, with its split units, shared between threads.
#pragma once

#include "Binary/ElfFile.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFTypeUnit.h"

#include <mutex>

namespace memprof::detail {

/// Linkers leave discarded code at address 0, where it may overlap real code.
inline bool isDiscarded(uint64_t LowPC) { return LowPC == 0; }

/// LLVM reads on past the end of the section when an entry overruns it, so this
/// goes before any of its reads of an entry that has not been walked over.
bool entryIsInBounds(const llvm::DWARFUnit &Unit, uint64_t Offset);

class DwarfFile {
public:
  /// A unit whose entries can be read while this lives.
  struct OpenUnit {
    llvm::DWARFUnit *Unit = nullptr;
    /// The .dwo that was not found. Unit is then the skeleton.
    std::string MissingDwo;
    std::shared_ptr<ElfFile> File;
    std::unique_ptr<llvm::DWARFContext> Context;
  };

  /// \p Neighbours are other names of the binary, beside which a .dwp may lie;
  /// .dwo and .dwp files are also looked for under \p Directories.
  DwarfFile(const ElfFile &File, ArrayRef<std::string> Neighbours,
            ArrayRef<std::string> Directories);

  const std::string &path() const { return Path; }
  llvm::DWARFContext &context() { return *Context; }
  /// The compile units; none if they are too damaged for context() to read.
  ArrayRef<llvm::DWARFUnit *> units() const { return Units; }

  /// LLVM's units fill their caches on first use. After this, threads can read
  /// \p Unit at once.
  void prepare(llvm::DWARFUnit &Unit);

  /// The unit that holds the entries of \p Unit: its split half, if it has one.
  OpenUnit open(llvm::DWARFUnit &Unit);

  /// The prepared unit that holds the entry at \p Offset of \p From's section.
  llvm::DWARFUnit *unitAt(llvm::DWARFUnit &From, uint64_t Offset);

  /// The prepared type unit with this signature, as seen from \p From.
  llvm::DWARFTypeUnit *typeUnit(llvm::DWARFUnit &From, uint64_t Signature);
  /// Null or empty if the supplementary file is missing.
  llvm::DWARFUnit *supplementaryUnitAt(uint64_t Offset);
  StringRef supplementaryString(uint64_t Offset);

  /// Fails if a file could not be opened for lack of a resource. Results would
  /// then depend on the machine's load, so ask this after any reading.
  Error failure() const;

  void reportDamage(Error Failure);
  /// One of the faults met so far, the same on any number of threads.
  std::string damage() const { return Damage; }

private:
  std::unique_ptr<llvm::DWARFContext> contextOf(const ElfFile &File);
  /// Has no context if \p Path is no sound .dwo or .dwp.
  OpenUnit openSplitFile(const std::string &Path);
  std::vector<std::string> dwoCandidates(StringRef BuildDirectory,
                                         StringRef Name) const;
  bool checkRoot(const llvm::DWARFUnit &Unit);
  llvm::DWARFUnit *splitUnitIn(llvm::DWARFContext &Split,
                               llvm::DWARFUnit &Skeleton);

  std::string Path;
  std::recursive_mutex Lock;
  std::string Damage;
  std::string Shortage;
  std::vector<std::string> Directories;
  std::unique_ptr<llvm::DWARFContext> Context;
  std::vector<llvm::DWARFUnit *> Units;
  std::vector<OpenUnit> Packages;
};

} // namespace memprof::detail
