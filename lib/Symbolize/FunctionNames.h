// The functions that a binary or object file holds.
#pragma once

#include "Symbolize/ElfFile.h"

namespace memprof {

/// The canonical names of the functions defined or inlined in \p File, sorted.
/// \p Directories lead to split debug info.
Expected<std::vector<std::string>>
functionNames(const ElfFile &File, ArrayRef<std::string> Directories,
              unsigned Threads);

} // namespace memprof
