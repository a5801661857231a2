// Reads the calls in a binary or object file from its DWARF.
#pragma once

#include "Dwarf/Binaries.h"
#include "Target/Build.h"

namespace memprof::detail {

/// Adds the functions of \p File and their calls. Returns whether it has debug
/// info that tells where clang sees the calls, or needs none.
Expected<bool> readElfCalls(const std::shared_ptr<ElfFile> &File,
                            Binaries &Bins, Build &Into);

} // namespace memprof::detail
