// One context in detail: why it has its class, and its stack in outline.
#pragma once

#include "Analysis/Report/Report.h"

namespace memprof::detail {

/// The context's lifetime and density beside clang's thresholds; empty if it
/// lacks them.
std::string describeVerdict(const Report &R, ContextId Id);

/// A frame, or a number of frames that are passed over.
struct StackLine {
  FrameRef At;
  size_t Passed = 0;
  bool IsLibrary = false; ///< Else they are the rest of the stack.
};

/// About \p Depth lines, leaf first, with each run of libraries' frames on one.
/// A depth of 0 gives every frame.
std::vector<StackLine> outlineStack(const Report &R, ContextId Id,
                                    size_t Depth);

} // namespace memprof::detail
