// Reading a unit's entries in one pass, without keeping them.
#pragma once

#include "Symbolize/DwarfFile.h"

namespace memprof {

/// Calls Visit(Die, Depth) for each subprogram and inlined call in \p Unit, and
/// Leave(Depth) when the entries at a depth run out. The Die is good during the
/// call only, and only for its own attributes.
template <typename VisitFn, typename LeaveFn>
void walkFunctions(llvm::DWARFUnit &Unit, VisitFn Visit, LeaveFn Leave) {
  llvm::DWARFDataExtractor Data = Unit.getDebugInfoExtractor();
  uint64_t Offset = Unit.getOffset() + Unit.getHeaderSize();
  uint64_t End = Unit.getNextUnitOffset();
  llvm::DWARFDebugInfoEntry Entry;
  for (size_t Depth = 0;
       Offset < End && Entry.extractFast(Unit, &Offset, Data, End, 0);) {
    llvm::dwarf::Tag Tag = Entry.getTag();
    if (Tag == llvm::dwarf::DW_TAG_subprogram ||
        Tag == llvm::dwarf::DW_TAG_inlined_subroutine)
      Visit(llvm::DWARFDie(&Unit, &Entry), Depth);
    if (Entry.hasChildren()) {
      ++Depth;
    } else if (!Entry.getAbbreviationDeclarationPtr()) {
      if (Depth <= 1)
        break;
      Leave(Depth--);
    }
  }
}

struct DwarfFunction {
  StringRef Name; ///< The linkage name, else the plain one, else empty.
  uint32_t Line = 0;
};

/// Follows the entry at \p Offset to its abstract origin and its declaration.
DwarfFunction describeFunction(DwarfFile &File, llvm::DWARFUnit &Unit,
                               uint64_t Offset);

} // namespace memprof
