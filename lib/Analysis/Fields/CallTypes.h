// Reads what the debug info of each call says about the type that it allocates.
#pragma once

#include "Analysis/Fields/BlockTypes.h"
#include "Dwarf/Types/ProgramTypes.h"

namespace memprof::detail {

/// What one call, with its chain of inlined functions, says about the type.
struct CallType {
  /// The innermost type that is not a byte, or else the innermost type.
  const DataType *Type = nullptr;
  bool IsFromNew = false;
  AllocatingCall::Form NewForm = AllocatingCall::Form::Unknown;
  /// The type of an allocator that was called here and has no frame, because it
  /// made a tail call. It is used only for the innermost call of a stack.
  const DataType *TailCalled = nullptr;
  /// The number of inner frames that only return the memory to their callers.
  uint32_t ForwardingFrames = 0;
  /// Every frame does so, and the next call in the stack may know the type.
  bool AllForward = false;
  /// One of those frames may divide the block among several types.
  bool MayPool = false;

  /// Set if the debug info of this call cannot be used.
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
    /// The module's sorted addresses and their units, found on first use.
    std::vector<uint64_t> Addresses;
    std::vector<llvm::DWARFUnit *> Units;
  };

  ModuleDwarf &dwarfOf(ModuleId Id);
  DwarfFile *nextFile();
  llvm::DWARFUnit *unitOf(const Location &Place);
  CallType read(LocationId Id);
  /// Returns the other locations with the same source frames as \p Id. The load
  /// has added their contexts together.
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
