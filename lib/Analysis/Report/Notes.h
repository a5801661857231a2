// What a reader must be told beside the figures.
#pragma once

#include "Analysis/Report/Rows.h"

namespace memprof::detail {

/// No profile shows whether that has happened, so it is always said.
inline constexpr llvm::StringLiteral UnreportedBlocks =
    "The runtime does not report a block over 128 KiB that is never freed; "
    "free such blocks before the program ends";

/// "1.50 KiB in 3 allocations".
std::string describeAmounts(const Report &R, const Figures &Sum);

/// "1 run", "the sum of 3 runs" or "the mean of 3 runs".
std::string describeRuns(const Report &R);

/// The lines above a table: the totals, the runs and the preset.
std::vector<std::string> summaryOf(const Report &R);

/// What may mislead in any view of \p R by its metric: forks, lost callers,
/// estimates. Each is a sentence without its full stop.
std::vector<Message> caveatsOf(const Report &R);

/// Whole sentences for beneath a table with top's columns: what they and the
/// marks in its rows mean, and then the caveats.
std::vector<Message> notesOf(const Report &R, const Ranking &Ranked);

} // namespace memprof::detail
