#include "Process.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <unistd.h>

namespace memprof::detail {

static sigset_t InheritedMask;

const sigset_t &inheritedSignalMask() { return InheritedMask; }

/// LLVM gives up on some damaged binaries, and memory can run out. Either way,
/// leave no unfinished output and exit as for any error. Allocates nothing.
[[noreturn]] static void die(void *Label, const char *Reason, bool) {
  llvm::errs() << "error: " << static_cast<const char *>(Label) << Reason
               << "\n";
  llvm::sys::RunInterruptHandlers();
  _exit(1);
}

void prepareProcess() {
  // Else an output file could take the place of a closed standard error.
  if (llvm::sys::Process::FixupStandardFileDescriptors())
    _exit(1);
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler(die, const_cast<char *>(""));
  llvm::install_bad_alloc_error_handler(die,
                                        const_cast<char *>("out of memory: "));
  llvm::install_out_of_memory_new_handler();
  // Blocked, these become errors from write. Ignoring them would not last: LLVM
  // installs handlers of its own.
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGPIPE);
  sigaddset(&Signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Signals, &InheritedMask);
}

} // namespace memprof::detail
