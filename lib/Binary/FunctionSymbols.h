// The functions in an ELF symbol table.
#pragma once

#include "Binary/ElfFile.h"

namespace memprof::detail {

struct FunctionSymbol {
  const char *Name;
  uint64_t Address;
  uint64_t Size;
  const char *File; ///< Where a local symbol is from; otherwise empty.
};

/// Visits the functions defined in .symtab or, without one, in .dynsym and
/// in the MiniDebugInfo, if that can be read.
void forEachFunctionSymbol(
    const ElfFile &File,
    llvm::function_ref<void(const FunctionSymbol &)> Visit);

} // namespace memprof::detail
