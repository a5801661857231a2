// Whether another build still has the calls that the hints depend on.
#pragma once

#include "Hints/HintDecision.h"
#include "Target/Build.h"

namespace memprof::detail {

/// Marks a decision as stale if it depends on a frame that \p Target has lost,
/// and as unchecked if the target lacks the information. \p Replaced are the
/// GUIDs of functions that are known to have another name there.
void checkAgainst(const Build &Target, ArrayRef<uint64_t> Replaced,
                  const MatchedFrames &View,
                  Table<ContextId, HintDecision> &Decisions);

} // namespace memprof::detail
