// Demangling, within limits.
#pragma once

#include <optional>
#include <string>

namespace memprof::detail {

/// LLVM's parsers of mangled names recurse, with no limit of their own.
inline constexpr size_t MaxMangledLength = 16384;

/// Empty unless \p Linkage is a mangled name within the limits.
std::optional<std::string> demangle(const std::string &Linkage);

} // namespace memprof::detail
