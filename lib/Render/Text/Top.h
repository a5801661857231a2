// The table of where the memory went.
#pragma once

#include "Analysis/Report/Rows.h"
#include "Render/Text/Details.h"

namespace memprof::detail {

void printTop(const Report &R, const Ranking &Ranked, BlockTypes &Types,
              const DetailOptions &Options, Terminal &Out);

} // namespace memprof::detail
