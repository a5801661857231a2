// Keeping hints when clang inlines more than it did in the profiled build.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// clang inlines small functions before it matches, by other rules than those
/// that shaped the profiled program, and then looks only in the record of the
/// function that it ends up in. So this lists each allocation and call under
/// the functions of its caller's inline chain too.
void listUnderCallers(Profile &P);

} // namespace memprof::detail
