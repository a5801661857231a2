// The regular expressions of a command line.
#pragma once

#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

/// Fails unless \p Pattern, which was given to \p Flag, is a valid expression.
/// Warns if it seems to be written for pprof or Perl.
Error checkPatternOf(StringRef Flag, StringRef Pattern, Diagnostics &Diag);

} // namespace memprof::detail
