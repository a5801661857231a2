// Renaming a profile's functions to those of another build.
#pragma once

#include "Model/Profile.h"
#include "Support/Diagnostics.h"
#include "Transform/RenameRules.h"

namespace memprof::detail {

/// Applies the `OLD NEW` rules.
void renameExactly(Profile &P, const RenameRules &Rules);

/// Gives each function its name in \p Target, and reports how many matched,
/// were renamed or are lost. An exact rule wins, then an unchanged name, then a
/// sole equivalent; an ambiguous one is left as it is, with a warning.
void retarget(Profile &P, RenameRules &Rules, ArrayRef<FunctionName> Target,
              StringRef TargetPath, Diagnostics &Diag);

} // namespace memprof::detail
