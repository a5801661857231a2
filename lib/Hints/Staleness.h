// Whether another build still has the calls that the hints depend on.
#pragma once

#include "Hints/HintDecision.h"
#include "Target/Build.h"

namespace memprof::detail {

/// Makes stale the rulings that depend on a frame which \p Target has lost, and
/// marks those of which it cannot tell. \p Replaced are the GUIDs of functions
/// that are known to have another name there.
void checkAgainst(const Build &Target, ArrayRef<uint64_t> Replaced,
                  const MatchedFrames &View,
                  Table<ContextId, HintDecision> &Decisions);

} // namespace memprof::detail
