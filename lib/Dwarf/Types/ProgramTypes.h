// What a program's debug info says about the types that it allocates.
#pragma once

#include "Dwarf/Types/TypeReader.h"

namespace memprof::detail {

/// A function's part in an allocation, as its declaration tells.
struct FunctionRole {
  enum class RoleKind : uint8_t {
    Other,
    Wrapper,   ///< Returns untyped memory.
    Allocator, ///< A template that returns memory for a type.
  };
  RoleKind Kind = RoleKind::Other;
  bool MayPool = false; ///< The wrapper may divide a block among several types.
  DwarfEntry Type;      ///< The type that an allocator allocates.
};

/// A call in the stack of an allocation.
struct AllocatingCall {
  enum class Form : uint8_t { Unknown, Single, Array };

  bool HasTypes = false;  ///< Its unit has more than line tables.
  bool IsMissing = false; ///< Its unit lies in a file that was not found.
  DwarfEntry NewType;     ///< The type of a new-expression.
  Form NewForm = Form::Unknown;
  FunctionRole Callee;
  std::vector<FunctionRole> Callers; ///< The inline chain, innermost first.
};

class ProgramTypes {
public:
  /// \p Files are searched for the types that a unit only declares. They must
  /// outlive this.
  explicit ProgramTypes(TypeIndex::NextFile Files)
      : Index(Names, std::move(Files)) {}
  ProgramTypes(const ProgramTypes &) = delete;

  /// The call whose last byte is at \p Address of \p Unit.
  AllocatingCall callAt(DwarfFile &File, llvm::DWARFUnit &Unit,
                        uint64_t Address);

  Expected<const DataType *> read(const DwarfEntry &Type) {
    return Reader.read(Type);
  }
  /// Fails unless exactly one type of that name is defined.
  Expected<const DataType *> named(StringRef Name);

private:
  FunctionRole roleOf(const DwarfEntry &Function);

  Outlines Units;
  TypeNames Names{Units};
  TypeIndex Index;
  TypeReader Reader{Units, Names, Index};
};

} // namespace memprof::detail
