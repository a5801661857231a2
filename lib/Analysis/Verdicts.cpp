#include "Analysis/Verdicts.h"

namespace memprof::detail {

Table<ContextId, Ruling> rulingsOf(const Report &R) {
  return judgeContexts(MatchedFrames(R.profile()), R.options().Limits);
}

} // namespace memprof::detail
