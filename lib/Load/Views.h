// The two views of a symbolized profile's stacks.
#pragma once

#include "Symbolize/Findings.h"

#include <array>
#include <map>

namespace memprof::detail {

/// Says of each context which allocator it called, and whether it was cut off.
void judgeStackEnds(Profile &P, const Findings &Found);

struct Tally {
  uint64_t Contexts = 0;
  uint64_t Bytes = 0;
  void add(const Context &C);
  void add(const Tally &More);
};

/// Why the compiler view drops a frame: a Gap, or this.
inline constexpr size_t InSystemLibrary = GapCount;

/// What the compiler view lost: bytes in = bytes kept + the bytes in LeftOut.
struct Losses {
  Tally Input;
  std::array<Tally, GapCount + 1> LeftOut;
  /// The contexts that were kept, but lack a frame between two that remain or
  /// at the leaf.
  std::array<Tally, GapCount + 1> Shortened;
  /// Of all these, the contexts in which the fast unwinder may have lost
  /// callers.
  Tally LostCallers;
  /// The contexts whose allocation call is in a library that is missing, and is
  /// not the system's; by a description of that library.
  std::map<std::string, Tally> ForWantOf;
  /// What a search could not read, if that may explain a loss.
  std::string PassedOver;
};

/// Keeps only the frames that clang can match, and the contexts that have any.
Losses applyCompilerView(Profile &P, const Findings &Found, unsigned Threads);

/// Keeps every context, names every address, and trims the profiler's frames.
/// A stack may end up empty.
void applyFullView(Profile &P, const Findings &Found);

} // namespace memprof::detail
