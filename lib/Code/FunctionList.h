// The functions of another build, from whatever names them.
#pragma once

#include "Code/FunctionName.h"
#include "Dwarf/Binaries.h"

namespace memprof::detail {

/// The functions defined or inlined in \p File.
Expected<std::vector<FunctionName>>
functionsOf(const std::shared_ptr<ElfFile> &File, Binaries &Bins,
            Diagnostics &Diag);

/// \p Path is a binary, an object file, bitcode or a list of names.
Expected<std::vector<FunctionName>>
readFunctions(StringRef Path, Binaries &Bins, Diagnostics &Diag);

} // namespace memprof::detail
