// Where the runtime's faults may have falsified a context's figures.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// The runtime counts accesses for each 64-byte line, and does not clear the
/// lines at a block's ends. Below this size, they are much of the block.
inline constexpr uint64_t SmallBlock = 1024;

/// Whether much of the access count may be that of earlier or neighbouring
/// blocks.
bool mayHaveInherited(const Context &C);

/// Whether all of it may be, so that the blocks were never accessed after all.
bool mayBeUntouched(const Context &C);

/// Whether the access count may be too low, for a histogram's cell has stopped.
bool mayBeCapped(const Context &C);

/// Whether Context::Live is an estimate: the runtime does not record which size
/// went with which lifetime.
bool hasEstimatedLive(const Context &C);

/// "inherited-accesses", "capped-accesses" and "estimated-live", where they
/// apply: the doubts in words, for programs to read.
llvm::SmallVector<StringRef, 3> nameDoubts(bool Inherited, bool Capped,
                                           bool EstimatedLive);

inline llvm::SmallVector<StringRef, 3> doubtsOf(const Context &C) {
  return nameDoubts(mayHaveInherited(C), mayBeCapped(C), hasEstimatedLive(C));
}

} // namespace memprof::detail
