// The hints command's answer, for scripts.
#pragma once

#include "Analysis/Hints/ArrivalTable.h"
#include "Render/Wording/HintAdvice.h"

namespace memprof::detail {

/// Writes at most \p Rows calls; 0 means all.
void writeJsonHints(const Report &R, const HintTable &Hints,
                    const HintAdvice &Advice,
                    const std::optional<ArrivalTable> &Arrival, size_t Rows,
                    Adviser Advise, llvm::raw_ostream &OS);

} // namespace memprof::detail
