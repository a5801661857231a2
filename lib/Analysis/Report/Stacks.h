// Shortening a context's stack to the frames that are worth showing.
#pragma once

#include "Analysis/Report/Report.h"

namespace memprof::detail {

/// One frame, or a number of frames that are skipped.
struct StackLine {
  FrameRef Shown;
  size_t Skipped = 0;
  /// The skipped frames are libraries' frames, and not the rest of the stack.
  bool IsLibrary = false;
};

/// About \p Depth lines, leaf first, with each run of libraries' frames on one.
/// A depth of 0 gives every frame.
std::vector<StackLine> outlineStack(const Report &R, ContextId Id,
                                    size_t Depth);

} // namespace memprof::detail
