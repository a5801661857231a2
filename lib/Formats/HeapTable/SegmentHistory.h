// Finds the segment of a PC in a process that loads and unloads libraries.
#pragma once

#include "Model/Provenance.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>

namespace memprof::detail {

/// A library can take the addresses of one that was unloaded. If libA is loaded
/// at 0x1000 and later libB at 0x1000, then the PC 0x1010 is in libA for the
/// stacks that were recorded before libB's segment, and in libB for the others.
class SegmentHistory {
public:
  /// \p Segments are in the order in which they were recorded.
  explicit SegmentHistory(llvm::ArrayRef<Segment> Segments);

  /// Moves to the time at which \p Count segments had been recorded. It must
  /// not be earlier than the current time.
  void advanceTo(size_t Count);

  /// The index of the latest segment so far that contains \p PC or, if there is
  /// none, of the first later one.
  std::optional<size_t> find(uint64_t PC) const;

private:
  void cover(size_t Index);

  llvm::ArrayRef<Segment> Segments;
  size_t Recorded = 0;
  /// Each entry gives the segment of the addresses up to the next entry.
  std::map<uint64_t, std::optional<size_t>> SegmentFrom = {{0, std::nullopt}};
};

} // namespace memprof::detail
