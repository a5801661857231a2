// A last line of defence around library code that trusts its input.
#pragma once

#include "Support/Error.h"

namespace memprof::detail {

/// A call of guardAgainstFaults that is under way.
struct GuardedRead {
  StringRef Name;
  uint64_t Size = 0;
  /// Differs between any two reads of one thread.
  uint64_t Serial = 0;
};

/// Runs \p Read, and turns a fault in it into an error. LLVM's readers trust
/// values from files in more places than could be checked beforehand. Has
/// effect only if the program has enabled crash recovery.
///
/// \p Name is that of the file, and \p Size that of all that is read. A hang
/// cannot be unwound, so the program may watch the call, and end itself if the
/// call takes far more than \p Size explains. Only the calling thread is
/// guarded.
Error guardAgainstFaults(StringRef Name, uint64_t Size,
                         llvm::function_ref<Error()> Read);

/// This thread's innermost guarded read, or null. Safe in a signal handler.
const GuardedRead *currentGuardedRead();

/// Has \p Prepare called before each guarded read, on the thread of the read.
void setGuardWatcher(void (*Prepare)());

} // namespace memprof::detail
