// The hints command's answer, for scripts.
#pragma once

#include "Render/Wording/HintAdvice.h"

namespace memprof::detail {

/// At most \p Rows calls; 0 for all.
void writeJsonHints(const Report &R, const HintTable &Hints,
                    const HintAdvice &Advice, size_t Rows, Adviser Advise,
                    llvm::raw_ostream &OS);

} // namespace memprof::detail
