// Thresholds as clang's options, which our commands take under the same names.
#pragma once

#include "Model/Classify.h"

namespace memprof::detail::clang_flags {

/// Returns the thresholds that differ from clang's defaults, each after a space
/// and \p Prefix.
std::string forThresholds(const Thresholds &Limits,
                          llvm::StringRef Prefix = "-mllvm=-");

} // namespace memprof::detail::clang_flags
