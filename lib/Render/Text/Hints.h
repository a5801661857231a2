// The text of the hints command.
#pragma once

#include "Render/Text/Details.h"
#include "Render/Wording/HintAdvice.h"

namespace memprof::detail {

/// At most \p Rows calls; 0 for all.
void printHints(const Report &R, const HintTable &Hints,
                const HintAdvice &Advice, size_t Rows,
                const DetailOptions &Details, Terminal &Out);

} // namespace memprof::detail
