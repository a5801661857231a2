// How many frames clang needs to tell a cold context from the others.
//
// All contexts of one allocation call start with the same frames. If they are
// all cold, the call itself gets the hint. Otherwise clang keeps of each
// context the shortest prefix that leads to one class only, and LTO clones the
// functions in that prefix. This mirrors CallStackTrie::buildMIBNodes. For
// example:
//
//   make:1 load:4 main:2   cold      2 frames: all that starts so is cold
//   make:1 draw:7 main:3   cold      3 frames
//   make:1 draw:7 main:5   not cold
//
// Cloning follows calls, and cannot count how often a cycle of calls repeats.
// So cycles are removed from each context first: "f:1 g:2 f:3 g:2 main:1" is
// the same as "f:1 g:2 main:1".
#pragma once

#include "Hints/MatchedFrames.h"
#include "Model/Classify.h"

namespace memprof::detail {

/// The percentages of cold bytes from which clang treats mixed contexts as
/// cold.
struct ColdShares {
  /// -memprof-matching-cold-threshold applies to all contexts of a call.
  unsigned Matching = 100;
  /// -memprof-cloning-cold-threshold applies to those that no clone separates.
  unsigned Cloning = 100;
};

/// Why no number of frames separates a cold context from the others.
enum class Tie : uint8_t {
  None,
  SameFrames, ///< A context that is not cold has the very same frames.
  Prefix,     ///< Another context starts with all of its frames.
  Recursion,  ///< Another context differs only in a cycle of calls.
};

struct ContextDisambiguation {
  /// The class that clang gives it, once contexts with equal frames are summed.
  AllocClass Class = AllocClass::NotCold;
  /// Whether every context of its allocation call gets that class.
  bool Unanimous = false;
  /// This is set only for a context that is cold, by itself or in that sum.
  Tie Tied = Tie::None;
  /// If it is cold and not tied, this many frames from the leaf lead only to
  /// cold contexts. The allocation call's inline chain is always included.
  uint32_t Frames = 0;
};

/// We cannot call LLVM's CallStackTrie: it answers only by changing IR, and
/// takes its thresholds from global options.
Table<ContextId, ContextDisambiguation>
disambiguateContexts(const MatchedFrames &View, const Thresholds &Limits,
                     const ColdShares &Shares = {});

} // namespace memprof::detail
