// The recipe for asking which hints clang will give.
#pragma once

#include "Load/Recipes.h"
#include "Transform/Fit.h"

namespace memprof::detail {

struct JudgedProfile {
  /// Every byte, under the names that `merge` would write.
  SourceProfile Content;
  Fit Judged;
};

Expected<JudgedProfile> loadForHints(const LoadOptions &Options, Binaries &Bins,
                                     Diagnostics &Diag);

} // namespace memprof::detail
