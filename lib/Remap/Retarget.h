// Renaming a profile's functions to those of another build.
#pragma once

#include "Model/Profile.h"
#include "Remap/RenameRules.h"
#include "Support/Diagnostics.h"
#include "Target/Build.h"

namespace memprof::detail {

/// Applies the `OLD NEW` rules.
void renameExactly(Profile &P, const RenameRules &Rules);

/// The entries count what kept its name, what was renamed, and what is lost.
struct Retargeting {
  std::array<uint64_t, 3> Functions{};
  std::array<uint64_t, 3> Bytes{};
};

/// Gives each function its name in \p Target. An exact rule wins, then an
/// unchanged name, then a sole equivalent; an ambiguous one is left as it is,
/// with a warning.
Retargeting retarget(Profile &P, RenameRules &Rules, const Build &Target,
                     Diagnostics &Diag);

} // namespace memprof::detail
