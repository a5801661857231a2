// Tells binaries with equal segment sizes apart by the instructions at the
// profile's addresses.
#pragma once

#include "Binary/ElfFile.h"

namespace memprof::detail {

/// Whether most of \p Addresses, plus \p Shift, are the last bytes of calls in
/// \p File, as a stack's PCs are. Only x86-64 is decoded, because the runtimes
/// that record no build ids support no other target. Returns false for another
/// target, and for a separate debug file.
bool endInCalls(const ElfFile &File, ArrayRef<uint64_t> Addresses,
                uint64_t Shift);

} // namespace memprof::detail
