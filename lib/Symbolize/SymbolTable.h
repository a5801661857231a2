// Function names from an ELF symbol table.
#pragma once

#include "Binary/ElfFile.h"
#include "Symbolize/Answer.h"

namespace memprof::detail {

void resolveWithSymbolTable(const ElfFile &File, Batch &Work);

} // namespace memprof::detail
