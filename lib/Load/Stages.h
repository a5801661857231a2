// The stages after the fold. Each consumes what the one before it made:
// fold, symbolize, then one of the views, and last the sum.
#pragma once

#include "Load/Fold.h"
#include "Model/Stage.h"

namespace memprof::detail {

/// A fold whose addresses have their frames, and whose stacks are still whole.
struct Symbolized {
  Folded Parts;
  Findings Found;
};

Expected<Symbolized> symbolize(Folded Sum, unsigned Threads, Diagnostics &Diag);

/// Each says what symbols were lacking, and what that cost.
CompilerProfile compilerView(Symbolized Named, unsigned Threads,
                             Diagnostics &Diag);
SourceProfile fullView(Symbolized Named, Diagnostics &Diag);

/// Leaves one context for each stack that clang, or a reader, can tell apart.
void sum(CompilerProfile &P, unsigned Threads, Diagnostics &Diag);
void sum(SourceProfile &P, unsigned Threads, Diagnostics &Diag);

} // namespace memprof::detail
