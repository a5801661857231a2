// Whether a file could be a module of a profile.
#pragma once

#include "Binary/ElfFile.h"

namespace memprof::detail {

/// If the module could be \p File: what to add to the module's addresses to get
/// ELF virtual addresses. Without a build id, the shape of the code decides.
std::optional<uint64_t> matchModule(const ModuleKey &Key,
                                    const ElfHeaders &File);

} // namespace memprof::detail
