// The table of what changed between two profiles.
#pragma once

#include "Analysis/Rows.h"
#include "Render/Text/Details.h"

namespace memprof::detail {

struct DiffOptions {
  GroupBy By = GroupBy::Site;
  size_t Rows = 0;   ///< 0 for all.
  size_t Stacks = 0; ///< Beneath each row.
  size_t Depth = DefaultStackDepth;
};

/// Both reports must have the same options.
void printDiff(const Report &Old, const Report &New, const DiffOptions &Options,
               Terminal &Out);

/// "+1.50 KiB (+12.5%)".
std::string describeChange(Metric Measure, uint64_t Old, uint64_t New);

} // namespace memprof::detail
