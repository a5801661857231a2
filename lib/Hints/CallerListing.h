// Keeping hints when clang inlines more than it did in the profiled build.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// clang inlines small functions before it matches the profile, and may inline
/// more than it did in the profiled build. It then looks for an inlined call
/// only in the record of the function that now contains it. So this also lists
/// each allocation and call under the functions of its caller's inline chain.
void listUnderCallers(Profile &P);

} // namespace memprof::detail
