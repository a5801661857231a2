// Running work on several threads, with results that do not depend on how many.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace memprof::detail {

/// The threads to use when \p Requested were asked for; 0 means all cores.
unsigned threadCount(unsigned Requested);

/// Calls Work(0) to Work(Count - 1) in any order. One item starts no thread.
void parallelFor(unsigned Threads, size_t Count,
                 llvm::function_ref<void(size_t)> Work);

/// The number of items in a range of parallelRanges. Fewer are not worth a
/// thread.
inline constexpr size_t RangeSize = 16384;

/// Calls Work(Begin, End) on ranges of RangeSize that cover [0, Count).
void parallelRanges(unsigned Threads, size_t Count,
                    llvm::function_ref<void(size_t, size_t)> Work);

/// Calls Produce(I) on any thread, then Consume(I) on this one, in order of I.
/// Only about \p Threads items are produced ahead, which bounds memory. Stops
/// early when Consume returns false.
void pipeline(unsigned Threads, size_t Count,
              llvm::function_ref<void(size_t)> Produce,
              llvm::function_ref<bool(size_t)> Consume);

} // namespace memprof::detail
