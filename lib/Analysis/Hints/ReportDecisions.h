// The verdicts of the hints command, for a report that another command loaded.
#pragma once

#include "Analysis/Hints/HintTable.h"

namespace memprof::detail {

/// Returns the decision for each context of the report. clang also sees the
/// contexts that filters have dropped, and those may not be cold. So with
/// filters, a context may get Verdict::Cold although clang needs cloning to
/// hint it.
Table<ContextId, HintDecision> decisionsOf(const Report &R, Binaries &Bins);

HintTable tabulateHints(const Report &R, Binaries &Bins);

} // namespace memprof::detail
