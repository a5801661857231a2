// The tables of top and diff, for programs to read.
#pragma once

#include "Analysis/Diff/Comparison.h"

#include "llvm/Support/raw_ostream.h"

namespace memprof::detail {

/// Each row lists its \p Stacks largest stacks. A row that is a single context
/// lists that context's stack.
void writeJsonTop(const Report &R, const Ranking &Ranked, size_t Stacks,
                  Adviser Advise, llvm::raw_ostream &OS);

void writeJsonDiff(const Comparison &Diff, size_t Stacks, Adviser Advise,
                   llvm::raw_ostream &OS);

} // namespace memprof::detail
