// Demangling, within limits.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>

namespace memprof::detail {

/// LLVM's parsers of mangled names recurse, with no limit of their own.
inline constexpr size_t MaxMangledLength = 16384;
/// Each back-reference in a mangled name can double its length.
inline constexpr size_t MaxDemangledLength = 1 << 18;

enum class Mangling : uint8_t { None, Itanium, Microsoft, Rust, LegacyRust, D };

/// Guesses the mangling scheme from the form of the name.
Mangling manglingOf(llvm::StringRef Linkage);

/// Returns nothing unless \p Linkage is a mangled name within the limits.
std::optional<std::string> demangle(const std::string &Linkage);

struct Signature {
  std::string Name;       ///< With no return type, hash or clone's suffix.
  std::string Parameters; ///< In parentheses, if the language keeps them apart.
};

/// \p Linkage must be a name that demangle() accepts. Empty if it is not a
/// function's.
std::optional<Signature> signatureOf(llvm::StringRef Linkage);

} // namespace memprof::detail
