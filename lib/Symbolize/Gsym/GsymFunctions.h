// A binary's functions, with their lines and inlined calls, in GSYM's terms.
#pragma once

#include "Dwarf/DwarfFile.h"

namespace llvm::gsym {
class GsymCreator;
} // namespace llvm::gsym

namespace memprof::detail {

/// Adds the functions of every unit that lie in the creator's code. Returns the
/// .dwo files that are missing. LLVM's converter would know no supplementary
/// files, pair folded functions with each other's lines, and crash on damage.
std::set<std::string> addDwarfFunctions(DwarfFile &Dwarf,
                                        llvm::gsym::GsymCreator &Creator);

/// Adds the functions of the symbol table, which serve where there is no DWARF.
void addSymbols(const ElfFile &File, llvm::gsym::GsymCreator &Creator);

} // namespace memprof::detail
