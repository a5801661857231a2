// An order of stacks that depends only on their frames.
#pragma once

#include "Model/Profile.h"
#include "Support/Prefetch.h"

namespace memprof::detail {

/// Ranks inline chains so that comparing stacks chain by chain from the root
/// agrees with comparing them frame by frame.
class ChainOrder {
public:
  /// Functions compare by GUID, or first by name if \p ByName.
  ChainOrder(const Profile &P, bool ByName);

  uint32_t rankOf(FunctionId Id) const { return FunctionRank[Id]; }
  /// The ranks start at 1. Locations with equal chains have the same rank.
  uint32_t rankOf(LocationId Id) const { return ChainRank[Id]; }
  const Table<LocationId, uint32_t> &chainRanks() const { return ChainRank; }

  /// Orders frames, and is equal for those that clang cannot tell apart. A new
  /// chain sorts before an inlined frame, as a shorter chain before a longer.
  __uint128_t keyOf(const Frame &F) const {
    return __uint128_t{uint64_t{F.Inline} << 32 | rankOf(F.Function)} << 64 |
           uint64_t{F.LineOffset} << 32 | F.Column;
  }

private:
  Table<FunctionId, uint32_t> FunctionRank;
  Table<LocationId, uint32_t> ChainRank;
};

/// Sorted stacks lie all over memory, so a loop over them prefetches the root
/// end of a stack this many steps ahead.
inline constexpr size_t Lookahead = 8;
inline void prefetchStack(ArrayRef<LocationId> Stack) {
  if (Stack.empty())
    return;
  prefetchLine(&Stack.back());
  prefetchLine(Stack.take_back(17).data());
}

/// Sorts \p Stacks from the root and drops repeats. Locations compare by their
/// \p LocationRanks, which start at 1. Returns the new index of each stack.
std::vector<uint32_t>
sortStacks(std::vector<ArrayRef<LocationId>> &Stacks,
           const Table<LocationId, uint32_t> &LocationRanks, unsigned Threads);

} // namespace memprof::detail
