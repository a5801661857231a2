#include "Analysis/Hints/ReportDecisions.h"

namespace memprof::detail {

Table<ContextId, HintDecision> decisionsOf(const Report &R, Binaries &Bins) {
  return judgeContexts(MatchedFrames(R.profile()), R.options().Limits,
                       findTailCalledNew(R.profile(), Bins));
}

} // namespace memprof::detail
