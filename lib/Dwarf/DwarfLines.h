// A unit's line table, parsed by LLVM once it is known to be safe for it.
#pragma once

#include "Dwarf/DwarfFile.h"

namespace memprof::detail {

/// Empty if the unit has none. Damage is reported to \p File.
llvm::DWARFDebugLine::LineTable readLineTable(DwarfFile &File,
                                              llvm::DWARFUnit &Unit);

} // namespace memprof::detail
