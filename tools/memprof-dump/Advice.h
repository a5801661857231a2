// Turns each Remedy that the library suggests into advice about command-line
// flags.
#pragma once

#include "Support/Message.h"

namespace memprof::detail {

/// Returns the advice for \p Cure. This is the Adviser that the commands pass
/// to Message::text().
llvm::StringRef adviseByFlags(Remedy Cure);

} // namespace memprof::detail
