// Ending a run in which one of LLVM's readers hangs or fills the memory.
#pragma once

namespace memprof::detail {

/// From now on, holds this thread's guarded reads to budgets of CPU time and
/// memory, and lets them recover from a stack overflow. Cheap after a thread's
/// first call.
void watchThisThread();

} // namespace memprof::detail
