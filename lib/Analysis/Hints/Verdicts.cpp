#include "Analysis/Hints/Verdicts.h"

namespace memprof::detail {

Table<ContextId, Ruling> rulingsOf(const Report &R, Binaries &Bins) {
  return judgeContexts(MatchedFrames(R.profile()), R.options().Limits,
                       findDetours(R.profile(), Bins));
}

} // namespace memprof::detail
