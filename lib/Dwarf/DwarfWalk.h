// Reading a unit's entries in one pass, without keeping them.
#pragma once

#include "Dwarf/DwarfEntry.h"

namespace memprof::detail {

/// Steps from function to function. Most of a unit is types and variables, so
/// each abbreviation is turned once into a plan for skipping its entries.
class FunctionWalker {
public:
  /// What an abbreviation says of all its entries.
  struct Shape {
    bool IsSubprogram = false;
    bool IsInlinedCall = false;
    bool HasChildren = false;
    bool HasCode = false;
    bool HasDeclLine = false;
    bool IsDeclaration = false;
  };

  FunctionWalker(DwarfFile &File, llvm::DWARFUnit &Unit);

  /// Goes to the next subprogram or inlined call. Null at the end of the unit,
  /// or at damage, which is reported to the file.
  const Shape *next();

  uint64_t offset() const { return EntryOffset; }
  size_t depth() const { return EntryDepth; }
  /// The least depth of any entry since the previous function, this one
  /// included: earlier entries at that depth or deeper have been left.
  size_t shallowest() const { return Shallowest; }
  /// Good until the next step, and only for its own attributes.
  llvm::DWARFDie die();
  DwarfEntry entry() const { return {File, Unit, EntryOffset}; }

private:
  struct Step {
    uint64_t FixedBytes;
    llvm::dwarf::Form Then;
  };
  struct Plan : Shape {
    llvm::SmallVector<Step, 2> Steps;
    uint64_t TrailingBytes = 0;
  };

  const Plan *makePlan(uint64_t Code);
  uint64_t readLeb();
  void skip(const Plan &Entry);

  DwarfFile &File;
  llvm::DWARFUnit &Unit;
  llvm::DWARFDataExtractor Data;
  uint64_t Offset;
  uint64_t End;
  bool Damaged = false;
  size_t Depth = 0;
  uint64_t EntryOffset = 0;
  size_t EntryDepth = 0;
  size_t Shallowest = 0;
  KeyTable<> Codes;
  std::vector<Plan> Plans;
  llvm::DWARFDebugInfoEntry Current;
};

struct DwarfFunction {
  StringRef Name; ///< The linkage name, else the plain one, else empty.
  uint32_t Line = 0;
  /// Its file's index in the line table of \p FileUnit, if that is not null.
  uint64_t File = 0;
  llvm::DWARFUnit *FileUnit = nullptr;
};

/// Follows the entry at \p Offset to its abstract origin and its declaration.
DwarfFunction describeFunction(DwarfFile &File, llvm::DWARFUnit &Unit,
                               uint64_t Offset);

} // namespace memprof::detail
