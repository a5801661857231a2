// A unit's line table, parsed by LLVM once it is known to be safe for it.
#pragma once

#include "Dwarf/DwarfEntry.h"

namespace memprof::detail {

/// Returns an empty table if the unit has none. Damage is reported to \p File.
llvm::DWARFDebugLine::LineTable readLineTable(DwarfFile &File,
                                              llvm::DWARFUnit &Unit);

using LineHeader = llvm::DWARFDebugLine::Prologue;

/// Reads only the table's header, with its files and their checksums. Its
/// version is 0 if there is none. A split compile unit has its skeleton's
/// table.
/// \p Program, if given, is set to the opcodes that follow the header.
LineHeader readLineHeader(DwarfFile &File, llvm::DWARFUnit &Unit,
                          StringRef *Program = nullptr);

/// The whole path of file \p Index in \p Unit's \p Header, or empty.
std::string filePath(DwarfFile &File, llvm::DWARFUnit &Unit,
                     const LineHeader &Header, uint64_t Index);

} // namespace memprof::detail
