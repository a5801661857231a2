// clang 23's raw counters, which LLVM 22's reader refuses.
#pragma once

#include "Support/Error.h"

namespace memprof::detail {

bool isNewerRaw(StringRef Bytes);

/// The same profiles in raw version 10. Version 11 only adds room for the
/// counters of GPUs, so a file that has any of those is refused.
Expected<std::string> downgradeRaw(StringRef Bytes);

} // namespace memprof::detail
