// The meaning of each verdict on a hint, for the command and for the page.
#pragma once

#include "Hints/HintDecision.h"

namespace memprof::detail {

/// Returns a clause that can follow the name of the verdict.
StringRef meaningOf(Verdict Kind, Reason Cause = Reason::None);

} // namespace memprof::detail
