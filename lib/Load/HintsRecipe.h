// The recipe for asking which hints clang will give.
#pragma once

#include "Hints/StalenessReport.h"
#include "Load/Recipes.h"

namespace memprof::detail {

struct JudgedProfile {
  /// Every byte, under the names that `merge` would write.
  SourceProfile Content;
  StalenessReport Judged;
};

Expected<JudgedProfile> loadForHints(const LoadOptions &Options, Binaries &Bins,
                                     Diagnostics &Diag);

} // namespace memprof::detail
