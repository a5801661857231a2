// The table of where the memory went.
#pragma once

#include "Analysis/Rows.h"
#include "Render/Text/Details.h"

namespace memprof::detail {

/// Which contexts to rank.
enum class Preset : uint8_t { All, Cold, NeverAccessed, ShortLived, Tiny };

/// What to rank by, unless the user says.
Metric metricOf(Preset Only);

struct TopOptions {
  GroupBy By = GroupBy::Site;
  Preset Only = Preset::All;
  size_t Rows = 0;   ///< 0 for all.
  size_t Stacks = 0; ///< Beneath each row.
  size_t Depth = DefaultStackDepth;
  bool WholeHistograms = false;
};

/// Fails if the preset needs a field that the input lacks.
Error printTop(const Report &R, const TopOptions &Options, Terminal &Out);

} // namespace memprof::detail
