#include "Support/CrashGuard.h"

#include "llvm/Support/CrashRecoveryContext.h"

#include <atomic>
#include <optional>
#include <stdexcept>

namespace memprof::detail {

static void (*Watcher)() = nullptr;
static thread_local std::atomic<const GuardedRead *> Current = nullptr;

void setGuardWatcher(void (*Prepare)()) { Watcher = Prepare; }

const GuardedRead *currentGuardedRead() { return Current; }

Error guardAgainstFaults(StringRef Name, uint64_t Size,
                         llvm::function_ref<Error()> Read) {
  static thread_local uint64_t Reads = 0;
  if (Watcher)
    Watcher();
  GuardedRead This{Name, Size, ++Reads};
  const GuardedRead *Outer = Current.exchange(&This);
  std::optional<Error> Result;
  llvm::CrashRecoveryContext().RunSafely([&] {
    try {
      Result.emplace(Read());
    } catch (const std::length_error &) {
      Result.emplace(fail("damaged: it holds an impossible count"));
    }
  });
  Current = Outer;
  return Result ? std::move(*Result)
                : fail("damaged: LLVM's reader faulted on it");
}

} // namespace memprof::detail
