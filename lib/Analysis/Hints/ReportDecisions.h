// What clang will make of a report's contexts.
#pragma once

#include "Analysis/Report/Report.h"
#include "Hints/HintDecision.h"

namespace memprof::detail {

/// For each context of the report. clang also sees those that the filters have
/// dropped, so with filters a `cold` may really be a `cloning`.
Table<ContextId, HintDecision> decisionsOf(const Report &R, Binaries &Bins);

} // namespace memprof::detail
