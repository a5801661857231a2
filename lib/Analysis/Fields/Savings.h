// What a change to a type's layout would gain.
#pragma once

#include "Analysis/Fields/FieldUse.h"

namespace memprof::detail {

inline constexpr uint64_t CacheLineBytes = 64;
/// The hot fields are the fewest that have this share of the accesses.
inline constexpr unsigned HotPercent = 90;

/// Sizes are for one object. Fields are indices of slots.
struct Savings {
  /// The fields without an instrumented access, and the bytes only they cover.
  std::vector<size_t> Idle;
  uint64_t IdleBytes = 0;
  /// The arrays with accesses at their start only, and the bytes after that.
  std::vector<size_t> Oversized;
  uint64_t OversizedBytes = 0;

  uint64_t PaddingBytes = 0;
  /// An order of the type's own members that makes it smaller, if there is one.
  std::vector<std::string> Order;
  uint64_t ReorderedSize = 0;

  std::vector<size_t> Hot;
  /// For an object that begins a cache line.
  uint64_t HotLines = 0;
  uint64_t FewestHotLines = 0;
};

Savings savingsOf(const TypeUse &Use);

} // namespace memprof::detail
