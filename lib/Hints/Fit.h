// How a profile fits the build that it is meant for.
#pragma once

#include "Hints/Successors.h"
#include "Hints/Verdicts.h"
#include "Remap/Retarget.h"
#include "Support/Message.h"

namespace memprof::detail {

struct Fit {
  Table<ContextId, Ruling> Rulings;
  Suggestions Mends;
};

/// \p Target may be null, and nothing is then stale.
Fit judgeFit(const Profile &P, const Thresholds &Limits, const Build *Target,
             const Detours &Indirect = {});

/// The lines of merge's report. \p P has the target's names.
Message describeFit(const Profile &P, const Retargeting &Names,
                    const Thresholds &Limits, const Build &Target);

} // namespace memprof::detail
