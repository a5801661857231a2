// A comparison of two profiles in words.
#pragma once

#include "Analysis/Diff/Comparison.h"
#include "Render/Wording/Notes.h"

namespace memprof::detail {

/// The metrics whose totals are shown above the table.
std::vector<Metric> headlineMetricsOf(const Comparison &Diff);

/// The lines beneath those totals: the runs, the preset and the filters.
std::vector<std::string> summaryOf(const Comparison &Diff);

/// "cold -> notcold" if the class changed, and "missing library".
std::vector<std::string> marksOf(const Comparison &Diff, const Change &C);

/// "1 grew, 0 shrank, ...", or, if no row differs, a sentence that says so.
std::string describeOutcome(const Comparison &Diff);

/// The notes on the comparison itself.
std::vector<Note> comparisonNotesOf(const Report &Old, const Report &New);

/// Those, and the notes of both sides. A note that both sides have is given
/// once, and the others start with "Old: " or "New: ".
std::vector<Note> notesOf(const Report &Old, const Report &New);

} // namespace memprof::detail
