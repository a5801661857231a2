#include "Formats/HeapTable/SegmentHistory.h"

namespace memprof::detail {

SegmentHistory::SegmentHistory(llvm::ArrayRef<Segment> Segments)
    : Segments(Segments) {
  // In this order, each address ends up with the first segment that has it.
  for (size_t Index = Segments.size(); Index--;)
    cover(Index);
}

void SegmentHistory::advanceTo(size_t Count) {
  for (; Recorded < Count; ++Recorded)
    cover(Recorded);
}

std::optional<size_t> SegmentHistory::find(uint64_t PC) const {
  return std::prev(SegmentFrom.upper_bound(PC))->second;
}

void SegmentHistory::cover(size_t Index) {
  const Segment &S = Segments[Index];
  if (S.Start >= S.End)
    return;
  auto After = SegmentFrom.try_emplace(S.End, find(S.End)).first;
  SegmentFrom.erase(SegmentFrom.lower_bound(S.Start), After);
  SegmentFrom[S.Start] = Index;
}

} // namespace memprof::detail
