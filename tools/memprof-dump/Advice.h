// The command line's words for the library's remedies.
#pragma once

#include "Support/Message.h"

namespace memprof::detail {

/// An Adviser.
llvm::StringRef adviseByFlags(Remedy Cure);

} // namespace memprof::detail
