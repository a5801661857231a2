// Inline chains from DWARF, for many addresses at once.
#pragma once

#include "Symbolize/Answer.h"
#include "Symbolize/ElfFile.h"

namespace memprof {

/// Gives the answers of DWARFContext::getInliningInfoForAddress, but sweeps
/// each unit once and keeps only the entries that hold an address. \p
/// Neighbours and
/// \p Directories lead to split units, as for DwarfFile.
void resolveWithDwarf(const ElfFile &File, ArrayRef<std::string> Neighbours,
                      ArrayRef<std::string> Directories, unsigned Threads,
                      Batch &Work);

} // namespace memprof
