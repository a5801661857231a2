#include "Signals.h"

#include "Heap.h"
#include "System.h"

#include <ucontext.h>

namespace memprof::preload {

using Handler = void (*)(int);
using SetHandler = Handler(int, Handler);

static int (*NextSigaction)(int, const struct sigaction *, struct sigaction *);
static SetHandler *NextSignal;
static SetHandler *NextSysvSignal;
static SetHandler *NextSigset;

static bool IsCatching;
/// Whether the action is still the one that catchFatalSignals() installed.
static bool IsInitialAction[NSIG];
static std::atomic<Handler> WrappedHandlers[NSIG];
static bool IsOneShot[NSIG];

/// Whether an instruction can raise \p Signal, which then cannot be deferred.
static bool isFault(int Signal) {
  return Signal == SIGILL || Signal == SIGTRAP || Signal == SIGSEGV ||
         Signal == SIGBUS || Signal == SIGFPE;
}

/// The runtime has its own handler for SIGSEGV, SIGBUS and SIGFPE. This library
/// takes them over only when their action is the default.
static bool isCaught(int Signal) {
  switch (Signal) {
  case SIGHUP:
  case SIGINT:
  case SIGQUIT:
  case SIGABRT:
  case SIGUSR1:
  case SIGUSR2:
  case SIGPIPE:
  case SIGALRM:
  case SIGTERM:
  case SIGXCPU:
    return IsCatching;
  default:
    return IsCatching && isFault(Signal);
  }
}

template <typename To, typename From> static To castHandler(From Function) {
  return reinterpret_cast<To>(reinterpret_cast<void (*)()>(Function));
}

// The linker puts these at the start of this library and the end of its code.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _etext[];

/// A signal can wait only if it has interrupted this library itself. A handler
/// of the program's that has come between, and calls abort(), never returns.
static bool isInThisLibrary(const ucontext_t &Interrupted) {
  uintptr_t PC = Interrupted.uc_mcontext.gregs[REG_RIP];
  return PC >= addressOf(__ehdr_start) && PC < addressOf(_etext);
}

// On x86-64 a handler gets all three arguments even without SA_SIGINFO, though
// the second is then not filled in. So the program's flags can stay as they
// are.
static void onFatalSignal(int Signal, siginfo_t *, void *Context) {
  auto &Interrupted = *static_cast<ucontext_t *>(Context);
  // The first process of a pid namespace ignores signals that have no handler.
  if (!isFault(Signal) && (currentPid() == 1 || (isInThisLibrary(Interrupted) &&
                                                 deferSignal(Signal))))
    return;
  uint64_t Mask = UINT64_MAX;
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &Mask, 0, sizeof(Mask));
  finishTable();
  struct sigaction Default = {};
  NextSigaction(Signal, &Default, nullptr);
  // The signal arrives as this handler returns, so a core file shows the
  // program's own frames. No other signal may come first.
  raiseInThisThread(Signal);
  Mask &= ~(uint64_t{1} << (Signal - 1));
  copyBytes(&Interrupted.uc_sigmask, &Mask, sizeof(Mask));
}

/// Runs a handler of the program's after which SIG_DFL comes back without a
/// call that this file sees: by SA_RESETHAND, or inside abort().
static void onWrappedSignal(int Signal, siginfo_t *Info, void *Context) {
  auto Wrapped =
      castHandler<decltype(&onWrappedSignal)>(WrappedHandlers[Signal].load());
  if (struct sigaction Action = {}; IsOneShot[Signal] &&
                                    !NextSigaction(Signal, nullptr, &Action) &&
                                    Action.sa_handler == SIG_DFL) {
    Action.sa_sigaction = onFatalSignal;
    Action.sa_flags &= ~SA_RESETHAND;
    NextSigaction(Signal, &Action, nullptr);
  }
  Wrapped(Signal, Info, Context);
  if (Signal == SIGABRT) {
    finishTable();
    resumeOtherThreads();
  }
}

/// Calls \p Install with the handler that the kernel should get in place of
/// \p Wanted. Returns the previous handler as the program knows it.
template <typename Fn>
static Handler translateHandlers(int Signal, Handler Wanted, bool ResetsItself,
                                 Fn Install) {
  if (!isCaught(Signal))
    return Install(Wanted);
  Handler WasWrapped = WrappedHandlers[Signal];
  bool IsFunction =
      Wanted != SIG_IGN && Wanted != SIG_HOLD && Wanted != SIG_ERR;
  if (Wanted == SIG_DFL) {
    Wanted = castHandler<Handler>(onFatalSignal);
  } else if (IsFunction && (ResetsItself || Signal == SIGABRT)) {
    WrappedHandlers[Signal] = Wanted;
    IsOneShot[Signal] = ResetsItself;
    Wanted = castHandler<Handler>(onWrappedSignal);
  }
  Handler Previous = Install(Wanted);
  if (Previous == castHandler<Handler>(onFatalSignal))
    return SIG_DFL;
  return Previous == castHandler<Handler>(onWrappedSignal) ? WasWrapped
                                                           : Previous;
}

int wrapSigaction(int, const struct sigaction *, struct sigaction *)
    EXPORT_AS("sigaction");
int wrapSigaction(int Signal, const struct sigaction *New,
                  struct sigaction *Old) {
  findSignalFunctions();
  if (!isCaught(Signal))
    return NextSigaction(Signal, New, Old);
  struct sigaction Action = {};
  struct sigaction Previous = {};
  if (New)
    Action = *New;
  int Result = 0;
  Handler Known = translateHandlers(
      Signal, New ? Action.sa_handler : SIG_IGN, Action.sa_flags & SA_RESETHAND,
      [&](Handler Real) {
        Action.sa_handler = Real;
        Result = NextSigaction(Signal, New ? &Action : nullptr, &Previous);
        return Previous.sa_handler;
      });
  Previous.sa_handler = Known;
  if (IsInitialAction[Signal] && Known == SIG_DFL)
    Previous = {};
  if (New)
    IsInitialAction[Signal] = false;
  if (Old && !Result)
    *Old = Previous;
  return Result;
}

static Handler setHandler(SetHandler *const &Next, int Signal, Handler Wanted) {
  findSignalFunctions();
  if (isCaught(Signal))
    IsInitialAction[Signal] = false;
  return translateHandlers(Signal, Wanted, &Next == &NextSysvSignal,
                           [&](Handler Real) { return Next(Signal, Real); });
}

#define WRAP_SIGNAL(Name, Symbol, Next)                                        \
  Handler Name(int, Handler) EXPORT_AS(Symbol);                                \
  Handler Name(int Signal, Handler Wanted) {                                   \
    return setHandler(Next, Signal, Wanted);                                   \
  }
WRAP_SIGNAL(wrapSignal, "signal", NextSignal)
WRAP_SIGNAL(wrapBsdSignal, "bsd_signal", NextSignal)
WRAP_SIGNAL(wrapSysvSignal, "sysv_signal", NextSysvSignal)
WRAP_SIGNAL(wrapStrictSignal, "__sysv_signal", NextSysvSignal)
WRAP_SIGNAL(wrapSigset, "sigset", NextSigset)
#undef WRAP_SIGNAL

void findSignalFunctions() {
  if (NextSigaction)
    return;
  findNext(NextSignal, "signal");
  findNext(NextSysvSignal, "sysv_signal");
  findNext(NextSigset, "sigset");
  findNext(NextSigaction, "sigaction");
}

void catchFatalSignals() {
  IsCatching = true;
  for (int Signal = 1; Signal < NSIG; ++Signal) {
    struct sigaction Action = {};
    if (!isCaught(Signal) || NextSigaction(Signal, nullptr, &Action) ||
        Action.sa_handler != SIG_DFL)
      continue;
    Action.sa_sigaction = onFatalSignal;
    Action.sa_flags = SA_RESTART;
    NextSigaction(Signal, &Action, nullptr);
    IsInitialAction[Signal] = true;
  }
}

} // namespace memprof::preload
