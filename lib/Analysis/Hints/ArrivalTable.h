// The promised hints beside those that a finished build passes.
#pragma once

#include "Analysis/Report/Report.h"
#include "Hints/Arrival.h"
#include "Hints/HintDecision.h"

namespace memprof::detail {

/// The contexts of one allocation site that were promised the cold hint, and
/// get the same other hint or none.
struct LostHints {
  FrameRef Site;
  Verdict Promised = Verdict::Cold;
  std::optional<uint8_t> Passed;
  uint64_t Bytes = 0;
  ContextId Largest{};
};

struct ArrivalTable {
  uint64_t ArrivedBytes = 0;     ///< Cold, and hinted as cold.
  uint64_t WronglyColdBytes = 0; ///< Not cold, but hinted as cold.
  uint64_t LostBytes = 0;        ///< Promised, but not hinted as cold.
  std::vector<LostHints> Lost;   ///< The largest come first.
};

ArrivalTable tabulateArrival(const Report &R,
                             const Table<StackId, HintDecision> &Decisions,
                             const ArrivedHints &Hints);

} // namespace memprof::detail
