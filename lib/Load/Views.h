// The two views of a symbolized profile's stacks.
#pragma once

#include "Symbolize/Findings.h"

namespace memprof::detail {

/// Says of each context which allocator it called, and whether it was cut off.
void judgeStackEnds(Profile &P, const Findings &Found);

struct Tally {
  uint64_t Contexts = 0;
  uint64_t Bytes = 0;
  void add(const Context &C);
};

/// What the compiler view lost: bytes in = bytes kept + the bytes in LeftOut.
struct Losses {
  Tally Input;
  std::array<Tally, GapCount> LeftOut;
  /// The contexts that were kept, but lack a frame between two that remain or
  /// at the leaf.
  std::array<Tally, GapCount> Shortened;
};

/// Keeps only the frames that clang can match, and the contexts that have any.
Losses applyCompilerView(Profile &P, const Findings &Found, unsigned Threads);

/// Keeps every context, names every address, and trims the profiler's frames.
/// A stack may end up empty.
void applyFullView(Profile &P, const Findings &Found);

} // namespace memprof::detail
