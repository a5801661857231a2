// How a function's name becomes the key of its record.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace memprof::detail {

/// \p Name without the suffixes that LTO and function splitting add.
llvm::StringRef canonicalName(llvm::StringRef Name);

/// Whether \p Name has a no-break or zero-width space, as pasted text may. It
/// would look right, and hash to the GUID of nothing.
bool hasHiddenSpace(llvm::StringRef Name);

/// The GUID of the canonical form of \p Name.
uint64_t guidOf(llvm::StringRef Name);

} // namespace memprof::detail
