// Tells the user what the compiler view has left out.
#pragma once

#include "Load/Views.h"
#include "Support/Diagnostics.h"

namespace memprof::detail {

/// Gives the compiler view's one note. It always counts the contexts that were
/// left out, and mentions dropped frames if they affect over 1% of the bytes.
/// Also warns if one of the program's own libraries is missing, and that has
/// cost more than a tenth of the bytes.
void reportLosses(const CompilerViewLosses &Lost, Diagnostics &Diag);

} // namespace memprof::detail
