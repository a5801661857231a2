// Checks and unescapes Rust names, for Demangle.h.
#pragma once

#include "Model/Names/Demangle.h"

namespace memprof::detail {

/// Whether a name of the "_R" scheme stays within MaxDemangledLength. LLVM's
/// demangler follows back-references for as long as they last.
bool isBoundedRustName(llvm::StringRef Linkage);

/// Rust's older scheme is that of C++, with escapes for punctuation. This
/// undoes them in what the C++ demangler has printed.
std::string unescapeLegacyRust(llvm::StringRef Name);

} // namespace memprof::detail
