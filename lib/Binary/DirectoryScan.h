// The headers of every ELF executable, library and debug file in some folders.
#pragma once

#include "Binary/ElfFile.h"

namespace memprof::detail {

/// Reads \p Flat one level deep and \p Trees recursively, each directory once
/// however many links lead to it. Passes over what it cannot read.
std::vector<ElfHeaders> scanDirectories(ArrayRef<std::string> Trees,
                                        ArrayRef<std::string> Flat,
                                        unsigned Threads);

} // namespace memprof::detail
