// The text of the hints command, when it is given a finished build.
#pragma once

#include "Analysis/Hints/ArrivalTable.h"
#include "Render/Text/Details.h"
#include "Render/Wording/HintAdvice.h"

namespace memprof::detail {

/// Prints how many cold bytes really get the cold hint, and at most \p Rows
/// sites that lost their hints; 0 means all.
void printArrival(const Report &R, const HintTable &Hints,
                  const HintAdvice &Advice, const ArrivalTable &Arrival,
                  size_t Rows, const DetailOptions &Details, Terminal &Out);

} // namespace memprof::detail
