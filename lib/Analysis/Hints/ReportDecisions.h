// The verdicts of the hints command, for a report that another command loaded.
#pragma once

#include "Analysis/Hints/HintTable.h"

namespace memprof::detail {

/// Returns the decision for each context of the report. clang also sees the
/// contexts that filters have dropped, so with filters a `cold` may really be a
/// `cloning`.
Table<ContextId, HintDecision> decisionsOf(const Report &R, Binaries &Bins);

HintTable tabulateHints(const Report &R, Binaries &Bins);

} // namespace memprof::detail
