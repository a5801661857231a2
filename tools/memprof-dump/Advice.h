// Turns each Remedy that the library suggests into advice about command-line
// flags.
#pragma once

#include "Support/Message.h"

namespace memprof::detail {

/// Returns the advice for \p Fix. This is the Adviser that the commands pass
/// to Message::text().
llvm::StringRef adviseByFlags(Remedy Fix);

} // namespace memprof::detail
