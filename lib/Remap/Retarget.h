// Renaming a profile's functions to those of another build.
#pragma once

#include "Model/Profile.h"
#include "Remap/RenameRules.h"
#include "Support/Diagnostics.h"
#include "Target/Build.h"

namespace memprof::detail {

/// Applies the `OLD NEW` rules.
void renameExactly(Profile &P, const RenameRules &Rules);

/// In each array, index 0 counts what kept its name, 1 what was renamed, and 2
/// what has no match in the target.
struct Retargeting {
  std::array<uint64_t, 3> Functions{};
  std::array<uint64_t, 3> Bytes{};
};

/// Gives each function its name in \p Target. An `OLD NEW` rule is tried first,
/// then the unchanged name, and then the names that the other rules make
/// equivalent. If several of those exist, the function keeps its name, with a
/// warning.
Retargeting retarget(Profile &P, RenameRules &Rules, const Build &Target,
                     Diagnostics &Diag);

} // namespace memprof::detail
