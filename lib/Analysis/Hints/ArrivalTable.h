// Compares the hints that we predict with those that the optimized binary
// really passes to operator new. A hint "arrives" if the binary passes it.
#pragma once

#include "Analysis/Report/Report.h"
#include "Hints/Arrival.h"
#include "Hints/HintDecision.h"

namespace memprof::detail {

/// The contexts of one allocation site for which we predict the cold hint, but
/// which get another hint or none. They all have the same prediction (Promised)
/// and get the same hint (Passed).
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
  uint64_t LostBytes = 0;        ///< Predicted cold, but not hinted so.
  std::vector<LostHints> Lost;   ///< The largest come first.
};

ArrivalTable tabulateArrival(const Report &R,
                             const Table<StackId, HintDecision> &Decisions,
                             const ArrivedHints &Hints);

} // namespace memprof::detail
