// The rule for which frames of a stack clang can match.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// Whether the frames of \p Place are in the profile that clang gets. They must
/// come from DWARF or from an indexed or YAML profile, and must not belong to
/// the runtime's allocation functions. This mirrors the filter in LLVM's
/// RawMemProfReader::symbolizeAndFilterStackFrames.
bool clangSees(const Profile &P, LocationId Place);

} // namespace memprof::detail
