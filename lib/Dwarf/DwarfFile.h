// The DWARF of one binary, with its split units, shared between threads.
#pragma once

#include "Dwarf/DebugSearch.h"
#include "Dwarf/UnitTable.h"

#include <mutex>
#include <set>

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
  /// the files that it refers to are also looked for under \p Directories.
  /// \p ById is the last resort for a supplementary file.
  DwarfFile(const ElfFile &File, ArrayRef<std::string> Neighbours,
            ArrayRef<std::string> Directories, unsigned Threads = 1,
            const DebugSearch::IdSearch &ById = {});

  const std::string &path() const { return File.Path; }
  /// False for an object, whose code starts at address 0 in each section.
  bool isLinked() const { return Main != nullptr; }
  /// The paths of the packages and of the supplementary file that were found.
  std::vector<std::string> companions();
  /// The compile units, which takes all of .debug_info.
  ArrayRef<llvm::DWARFUnit *> units();
  /// The unit that holds each of the ascending \p Addresses, or null.
  std::vector<llvm::DWARFUnit *> unitsOf(ArrayRef<uint64_t> Addresses);
  /// The prepared type units in the file that \p Beside is in.
  std::vector<llvm::DWARFUnit *> typeUnits(llvm::DWARFUnit &Beside);
  /// The prepared units of the supplementary file.
  std::vector<llvm::DWARFUnit *> supplementaryUnits();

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

  /// Whether the file refers to a supplementary one that was not found.
  bool lacksSupplement() const { return !MissingSupplement.empty(); }

  /// Lets \p Bytes, which will not be read again soon, leave memory.
  void release(StringRef Bytes) const;

  /// Fails if a file could not be opened for lack of a resource. Results would
  /// then depend on the machine's load, so ask this after any reading.
  Error failure() const { return Search.exhaustion(); }

  /// \p Other is the file that is damaged, if that is not this one.
  void reportDamage(Error Err, const ElfFile *Other = nullptr);
  /// One of the faults met so far, the same on any number of threads.
  std::string damage() const { return Damage; }
  /// What is missing or damaged, as whole sentences. Once damage has been told
  /// of, it is always told of in the same words.
  std::vector<Message> problems(const std::set<std::string> &MissingDwos);

private:
  /// For objects, .dwo and .dwp files, whose units LLVM finds.
  std::unique_ptr<llvm::DWARFContext> contextOf(const ElfFile &Object);
  /// Null if \p Unit belongs to such a context.
  UnitTable *tableOf(const llvm::DWARFUnit &Unit);
  /// Has no context if \p Path is no sound .dwo or .dwp.
  OpenUnit openSplitFile(const std::string &Path);
  bool checkRoot(const llvm::DWARFUnit &Unit);
  /// Prepares \p Unit if it is sound; else null.
  llvm::DWARFUnit *ready(llvm::DWARFUnit *Unit);
  llvm::DWARFUnit *splitUnitIn(llvm::DWARFContext &Split,
                               llvm::DWARFUnit &Skeleton);
  ArrayRef<OpenUnit> packages();

  /// Addresses, and a number for their unit.
  struct UnitRange {
    uint64_t Begin;
    uint64_t End;
    uint64_t Unit;
  };
  /// From .debug_aranges, with the offsets of the units.
  ArrayRef<UnitRange> listedRanges();
  /// From the units that it leaves out, with indexes into Unlisted.
  ArrayRef<UnitRange> unlistedRanges();

  const ElfFile &File;
  DebugSearch Search;
  std::recursive_mutex Lock;
  std::mutex DamageLock;
  std::string Damage;
  bool DamageIsSecondary = false;
  bool DamageTold = false;
  /// A linked file has the first, and an object the second.
  std::unique_ptr<UnitTable> Main;
  std::unique_ptr<llvm::DWARFContext> Object;
  std::optional<std::vector<llvm::DWARFUnit *>> Units;
  std::shared_ptr<ElfFile> SupplementFile;
  std::unique_ptr<UnitTable> Supplement;
  Message MissingSupplement;
  std::optional<std::vector<OpenUnit>> Packages;
  std::optional<std::vector<UnitRange>> ListedRanges;
  std::optional<std::vector<UnitRange>> UnlistedRanges;
  std::set<uint64_t> Listed;
  std::vector<llvm::DWARFUnit *> Unlisted;
};

} // namespace memprof::detail
