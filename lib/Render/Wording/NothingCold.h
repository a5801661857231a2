// Why a profile has no cold bytes.
#pragma once

#include "Analysis/Report/Report.h"

namespace memprof::detail {

/// Returns the cause, and then what some lower thresholds would give.
std::vector<Message> explainNothingCold(const Report &R);

} // namespace memprof::detail
