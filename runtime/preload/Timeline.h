// The size of the heap over time, in the bounded number of points that the
// table's header has. When they are used up, each two become one.
#pragma once

#include "Table.h"

#include <algorithm>

namespace memprof::preload {

/// Notes that the heap has had \p Size bytes from its last change until \p Now.
inline void extendTimeline(heaptable::Header &H, uint64_t Now, uint64_t Size) {
  H.Now = std::max(H.Now, Now);
  while (Now / H.Step >= heaptable::MaxPoints) {
    for (size_t I = 0; I < H.PointCount; I += 2)
      H.Points[I / 2] =
          std::max(H.Points[I], I + 1 < H.PointCount ? H.Points[I + 1] : 0);
    H.PointCount = (H.PointCount + 1) / 2;
    H.Step *= 2;
  }
  while (H.PointCount <= Now / H.Step) {
    H.Points[H.PointCount] = std::min(Size, H.PeakBytes);
    ++H.PointCount;
  }
}

/// Notes that the heap had \p Size bytes at \p Time, which is not after Now.
inline void raiseTimeline(heaptable::Header &H, uint64_t Time, uint64_t Size) {
  uint64_t &Point = H.Points[Time / H.Step];
  Point = std::max(Point, std::min(Size, H.PeakBytes));
}

} // namespace memprof::preload
