// What each location of a profile tells about the type that is allocated.
#pragma once

#include "Analysis/Fields/BlockTypes.h"
#include "Dwarf/Types/ProgramTypes.h"

namespace memprof::detail {

struct Clue {
  /// The innermost type that is more than bytes; else the innermost.
  const DataType *Type = nullptr;
  bool IsFromNew = false;
  AllocatingCall::Form NewForm = AllocatingCall::Form::Unknown;
  /// The type of a function that was called here and has left no frame. It
  /// counts only at the leaf.
  const DataType *TailCalled = nullptr;
  /// How many of the inline chain's frames only hand memory on. If all do, the
  /// caller may know more.
  uint32_t Passing = 0;
  bool Passes = false;
  bool MayPool = false; ///< One of those before Type's may.

  std::optional<NoType> Obstacle;
  std::string Detail;
};

class CallClues {
public:
  CallClues(const Profile &P, Binaries &Bins, bool CallsAreApart);

  const Clue &at(LocationId Id);
  ProgramTypes &types() { return Types; }
  Error failure() const;

private:
  struct ModuleDwarf {
    DwarfFile *File = nullptr;
    /// Of the module's locations; filled on first use.
    std::vector<uint64_t> Addresses;
    std::vector<llvm::DWARFUnit *> Units;
  };

  ModuleDwarf &dwarfOf(ModuleId Id);
  DwarfFile *nextFile();
  llvm::DWARFUnit *unitOf(const Location &Place);
  Clue read(LocationId Id);
  /// The other addresses that the load summed with \p Id.
  std::vector<LocationId> twinsOf(LocationId Id);

  const Profile &P;
  Binaries &Bins;
  bool CallsAreApart;
  std::map<ModuleId, ModuleDwarf> Modules;
  std::vector<ModuleId> Unsearched;
  ProgramTypes Types;
  std::map<LocationId, Clue> Known;
  std::vector<std::pair<uint64_t, LocationId>> ByChain;
};

} // namespace memprof::detail
