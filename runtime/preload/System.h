// System calls, locks and memory for code that runs inside malloc and in signal
// handlers. It avoids the C library's wrappers, because they change errno, can
// cancel a thread, and may be intercepted by the profiler.
#pragma once

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/// Ends the declaration of a function that others call by \p Symbol.
#define EXPORT_AS(Symbol) __asm__(Symbol) __attribute__((visibility("default")))

namespace memprof::preload {

inline constexpr size_t PageSize = 4096;

template <typename T> T *pointerTo(uintptr_t Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}

inline uintptr_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

template <typename T> long syscallArgument(T Value) {
  if constexpr (std::is_pointer_v<T>)
    return reinterpret_cast<long>(Value);
  else
    return static_cast<long>(Value);
}

/// Returns the result, or a negated errno. Repeats an interrupted call.
template <typename... Ts> long systemCall(long Number, Ts... Values) {
  const long Arguments[6] = {syscallArgument(Values)...};
  long Result = 0;
  do {
    register long R10 __asm__("r10") = Arguments[3];
    register long R8 __asm__("r8") = Arguments[4];
    register long R9 __asm__("r9") = Arguments[5];
    __asm__ volatile("syscall"
                     : "=a"(Result)
                     : "a"(Number), "D"(Arguments[0]), "S"(Arguments[1]),
                       "d"(Arguments[2]), "r"(R10), "r"(R8), "r"(R9)
                     : "rcx", "r11", "memory");
  } while (Result == -EINTR);
  return Result;
}

/// Returns zeroed memory that costs nothing until it is touched, or null.
template <typename T> T *reserve(size_t Count) {
  long Address =
      systemCall(SYS_mmap, 0, Count * sizeof(T), PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Address < 0)
    return nullptr;
  systemCall(SYS_madvise, Address, Count * sizeof(T), MADV_NOHUGEPAGE);
  return pointerTo<T>(Address);
}

/// Zeroes whole pages of anonymous memory.
template <typename T> void discard(T *Pages, size_t Count) {
  systemCall(SYS_madvise, Pages, Count * sizeof(T), MADV_DONTNEED);
}

inline void copyBytes(void *To, const void *From, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    static_cast<char *>(To)[I] = static_cast<const char *>(From)[I];
}

/// The definition of \p Symbol that this library hides.
template <typename Fn> void findNext(Fn *&Function, const char *Symbol) {
  Function = reinterpret_cast<Fn *>(dlsym(RTLD_NEXT, Symbol));
}

/// Owns a descriptor, or holds a negated errno.
class Descriptor {
public:
  explicit Descriptor(long Number = -EBADF)
      : Number(static_cast<int>(Number)) {}
  Descriptor(Descriptor &&Other) noexcept : Number(Other.release()) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    int Taken = Other.release();
    Other.Number = Number;
    Number = Taken;
    return *this;
  }
  ~Descriptor() {
    if (*this)
      systemCall(SYS_close, Number);
  }

  explicit operator bool() const { return Number >= 0; }
  int get() const { return Number; }
  int error() const { return Number < 0 ? -Number : 0; }
  int release() {
    int Released = Number;
    Number = -EBADF;
    return Released;
  }

private:
  int Number;
};

/// A string in a fixed buffer. What does not fit is dropped.
template <size_t Capacity> class FixedString {
public:
  FixedString &operator<<(const char *Text) {
    while (*Text && Size + 1 < Capacity)
      Bytes[Size++] = *Text++;
    return *this;
  }
  FixedString &operator<<(long Number) {
    char Digits[24] = {};
    char *First = Digits + sizeof(Digits) - 1;
    do
      *--First = static_cast<char>('0' + Number % 10);
    while (Number /= 10);
    return *this << First;
  }
  const char *text() const { return Bytes; }
  size_t size() const { return Size; }

private:
  char Bytes[Capacity] = {};
  size_t Size = 0;
};

/// Lets other threads run. It sleeps, as they may have a lower priority.
inline void waitBriefly() {
  timespec Time = {0, 50'000};
  systemCall(SYS_nanosleep, &Time, &Time);
}

class SpinLock {
public:
  bool tryLock() {
    const char *Nobody = nullptr;
    return Owner.compare_exchange_strong(Nobody, &ThisThread,
                                         std::memory_order_acquire);
  }
  void lock() {
    for (unsigned Attempt = 0; !tryLock(); ++Attempt)
      if (Attempt < 100)
        __builtin_ia32_pause();
      else
        waitBriefly();
  }
  void unlock() { Owner.store(nullptr, std::memory_order_release); }
  /// The lock names its owner, so this is right at every instruction.
  bool isHeldByThisThread() const { return Owner == &ThisThread; }

private:
  static inline constinit thread_local char ThisThread = 0;
  std::atomic<const char *> Owner = nullptr;
};

/// Blocks all signals in this thread while it lives.
class SignalBlocker {
public:
  SignalBlocker() {
    uint64_t All = UINT64_MAX;
    systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &All, &Previous, sizeof(All));
  }
  SignalBlocker(const SignalBlocker &) = delete;
  ~SignalBlocker() {
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Previous, 0, sizeof(Previous));
  }

private:
  uint64_t Previous = 0;
};

inline long currentPid() { return systemCall(SYS_getpid); }

inline void raiseInThisThread(int Signal) {
  systemCall(SYS_tgkill, currentPid(), systemCall(SYS_gettid), Signal);
}

} // namespace memprof::preload
