// The check that every reader makes of a stack's depth.
#pragma once

#include "Model/Profile.h"
#include "Support/Error.h"

#include <optional>

namespace memprof::detail {

/// Why a stack of \p Depth PCs or frames is refused, if it is.
inline std::optional<std::string> refusalOfDepth(uint64_t Depth) {
  if (Depth >= 1 && Depth <= MaxStackDepth)
    return std::nullopt;
  return formatStr(
      "expected a stack depth from 1 to the limit of {0}, found {1}",
      MaxStackDepth, Depth);
}

} // namespace memprof::detail
