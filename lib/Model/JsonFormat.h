// The words of the JSON export that its writer and its reader share.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace memprof::detail {

inline constexpr llvm::StringLiteral JsonFormatName = "memprof-dump";
inline constexpr unsigned JsonVersion = 1;

/// In the order of Origin.
inline constexpr std::array<llvm::StringLiteral, 5> OriginNames = {
    "address", "record", "dwarf", "gsym", "symtab"};

} // namespace memprof::detail
