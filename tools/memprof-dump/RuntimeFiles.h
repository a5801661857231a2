// The files that are installed beside the tool for use in the user's program.
#pragma once

#include "Support/Error.h"

namespace memprof::detail {

/// Returns the absolute path of \p Name in ../lib/memprof, as seen from the
/// tool's directory. The build tree and every installed prefix have that
/// layout.
Expected<std::string> findRuntimeFile(StringRef Name);

} // namespace memprof::detail
