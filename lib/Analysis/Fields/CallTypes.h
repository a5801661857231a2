// What each location of a profile tells about the type that is allocated.
#pragma once

#include "Analysis/Fields/BlockTypes.h"
#include "Dwarf/Types/ProgramTypes.h"

namespace memprof::detail {

struct CallType {
  /// The innermost type that is more than bytes; else the innermost.
  const DataType *Type = nullptr;
  bool IsFromNew = false;
  AllocatingCall::Form NewForm = AllocatingCall::Form::Unknown;
  /// The type of a function that was called here and has left no frame. It
  /// counts only at the leaf.
  const DataType *TailCalled = nullptr;
  /// How many of the inline chain's frames only hand memory on. If all do, the
  /// caller may know more.
  uint32_t ForwardingFrames = 0;
  bool AllForward = false;
  bool MayPool = false; ///< One of those before Type's may.

  std::optional<UntypedReason> Reason;
  std::string Detail;
};

class CallTypes {
public:
  CallTypes(const Profile &P, Binaries &Bins, bool CallsAreApart);

  const CallType &at(LocationId Id);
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
  CallType read(LocationId Id);
  /// The other addresses that the load summed with \p Id.
  std::vector<LocationId> locationsSummedWith(LocationId Id);

  const Profile &P;
  Binaries &Bins;
  bool CallsAreApart;
  std::map<ModuleId, ModuleDwarf> Modules;
  std::vector<ModuleId> Unsearched;
  ProgramTypes Types;
  std::map<LocationId, CallType> Known;
  std::vector<std::pair<uint64_t, LocationId>> ByChain;
};

} // namespace memprof::detail
