// Functions that LLVM makes after clang has matched the profile.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// The name under which clang looks for the hints of the function that DWARF
/// calls \p Name: a coroutine's for its parts, the original's for a clone.
StringRef nameAtMatching(StringRef Name);

/// Whether a function called \p Name, which has no start line, is a region that
/// LLVM has outlined from \p Parent, as hot-cold splitting and partial inlining
/// do.
bool isOutlinedFrom(StringRef Name, StringRef Parent);

/// Makes the frames of \p P what clang sees when it matches: clones get their
/// originals' names, and outlined regions return to their functions.
void undoLateClones(Profile &P);

} // namespace memprof::detail
