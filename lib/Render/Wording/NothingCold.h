// Why a profile has no cold bytes.
#pragma once

#include "Analysis/Report/Report.h"

namespace memprof::detail {

/// The cause, and then what some laxer thresholds would give.
std::vector<Message> explainNothingCold(const Report &R);

} // namespace memprof::detail
