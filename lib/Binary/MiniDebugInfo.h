// MiniDebugInfo: the symbol table that a stripped binary keeps, packed with xz.
#pragma once

#include "Binary/ElfFile.h"

namespace memprof::detail {

/// The ELF file in a .gnu_debugdata section.
Expected<std::shared_ptr<ElfFile>> readMiniDebugInfo(const ElfSection &Section);

} // namespace memprof::detail
