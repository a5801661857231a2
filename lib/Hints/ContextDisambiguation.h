// How many frames clang needs to tell a cold context from the others.
#pragma once

#include "Hints/MatchedFrames.h"
#include "Model/Classify.h"

namespace memprof::detail {

/// Why no number of frames is enough.
enum class Tie : uint8_t {
  None,
  SameFrames, ///< A context that is not cold has the very same frames.
  Prefix,     ///< One starts with all of them, and goes on.
  Recursion,  ///< One differs only in how often a function calls itself.
};

struct ContextDisambiguation {
  /// As clang finds it, once the contexts with equal frames are summed.
  AllocClass Class = AllocClass::NotCold;
  /// Whether every context of its allocation call has that class.
  bool Unanimous = false;
  /// Of a context that is cold, by itself or in that sum.
  Tie Tied = Tie::None;
  /// If it is cold and not tied: so many frames from the leaf lead only to cold
  /// contexts. At least those of the allocation call's inline chain.
  uint32_t Frames = 0;
};

/// LLVM's CallStackTrie does the like, but answers only by changing IR, and
/// takes its thresholds from global options.
Table<ContextId, ContextDisambiguation>
disambiguateContexts(const MatchedFrames &View, const Thresholds &Limits);

} // namespace memprof::detail
