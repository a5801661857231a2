// The functions that a binary or object file holds.
#pragma once

#include "Binary/ElfFile.h"

namespace llvm {
class DWARFUnit;
} // namespace llvm

namespace memprof::detail {

class DwarfFile;

/// Calls \p Visit, on any thread, with each compile unit and its split unit.
/// Without split DWARF, both arguments are the same unit. Fails if some units
/// are missing or damaged.
Error forEachUnit(
    DwarfFile &Dwarf, unsigned Threads,
    llvm::function_ref<void(llvm::DWARFUnit &, llvm::DWARFUnit &)> Visit);

/// The canonical names of the functions defined or inlined in \p File, sorted.
Expected<std::vector<std::string>>
functionNames(const ElfFile &File, DwarfFile &Dwarf, unsigned Threads);

} // namespace memprof::detail
