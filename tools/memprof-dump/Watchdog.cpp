#include "Watchdog.h"

#include "Process.h"

#include "Support/CrashGuard.h"

#include <array>
#include <cerrno>
#include <ctime>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

namespace memprof::detail {

namespace {
// The slowest sound reads, of bitcode and of compressed DWARF, need less than a
// tenth of either rate.
constexpr double SecondsAllowed = 2;
constexpr double SecondsPerByte = 3e-6;
constexpr double BytesAllowed = 768 << 20;
constexpr double BytesPerByte = 256;

/// Ignored by default, so that a handler changes nothing for those who send it.
constexpr int TickSignal = SIGURG;
constexpr long TickNanoseconds = 20'000'000;

struct Usage {
  double ThreadSeconds = 0;
  double ProcessSeconds = 0;
  double Bytes = 0;
};

/// A timer on the thread's own CPU time, which a loaded machine or a slow disk
/// does not advance, and a stack for signal handlers.
class ThreadWatch {
public:
  ThreadWatch();
  ThreadWatch(const ThreadWatch &) = delete;
  ~ThreadWatch();

private:
  std::optional<timer_t> Timer;
  std::vector<char> Stack = std::vector<char>(size_t{1} << 17);
  stack_t OldStack = {};
};
} // namespace

static double secondsOn(clockid_t Clock) {
  timespec Time = {};
  clock_gettime(Clock, &Time);
  return static_cast<double>(Time.tv_sec) +
         1e-9 * static_cast<double>(Time.tv_nsec);
}

/// Resident memory that no file backs.
static double privateBytes() {
  std::array<char, 128> Buffer;
  int File = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  StringRef Text(
      Buffer.data(),
      std::max<ssize_t>(read(File, Buffer.data(), Buffer.size()), 0));
  close(File);
  uint64_t Pages = 0;
  uint64_t Shared = 0;
  Text = Text.split(' ').second;
  if (Text.consumeInteger(10, Pages) || Text.ltrim().consumeInteger(10, Shared))
    return 0;
  return static_cast<double>((Pages - Shared) * getpagesize());
}

static void checkBudgets(const GuardedRead &Read) {
  static thread_local uint64_t Serial = 0;
  static thread_local Usage Start;
  Usage Now{secondsOn(CLOCK_THREAD_CPUTIME_ID),
            secondsOn(CLOCK_PROCESS_CPUTIME_ID), privateBytes()};
  if (std::exchange(Serial, Read.Serial) != Read.Serial) {
    Start = Now;
    return;
  }
  auto Size = static_cast<double>(Read.Size);
  double Seconds = Now.ThreadSeconds - Start.ThreadSeconds;
  if (Seconds > SecondsAllowed + SecondsPerByte * Size)
    die({Read.Name, ": damaged: LLVM's reader takes far longer over it than "
                    "its size explains"});
  // Memory is not counted by thread, so each is charged its share of the work.
  double Share =
      Seconds / std::max(Seconds, Now.ProcessSeconds - Start.ProcessSeconds);
  if (Share * (Now.Bytes - Start.Bytes) > BytesAllowed + BytesPerByte * Size)
    die({Read.Name, ": damaged: LLVM's reader takes far more memory for it "
                    "than its size explains"});
}

static void onTick(int) {
  int Saved = errno;
  if (const GuardedRead *Read = currentGuardedRead())
    checkBudgets(*Read);
  errno = Saved;
}

ThreadWatch::ThreadWatch() {
  stack_t Own = {};
  Own.ss_sp = Stack.data();
  Own.ss_size = Stack.size();
  sigaltstack(&Own, &OldStack);

  struct sigaction Action = {};
  Action.sa_handler = onTick;
  Action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(TickSignal, &Action, nullptr);
  sigset_t Tick;
  sigemptyset(&Tick);
  sigaddset(&Tick, TickSignal);
  pthread_sigmask(SIG_UNBLOCK, &Tick, nullptr);

  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = TickSignal;
  Event._sigev_un._tid = gettid();
  itimerspec Period = {{0, TickNanoseconds}, {0, TickNanoseconds}};
  if (timer_t Made = {};
      !timer_create(CLOCK_THREAD_CPUTIME_ID, &Event, &Made)) {
    Timer = Made;
    timer_settime(Made, 0, &Period, nullptr);
  }
}

ThreadWatch::~ThreadWatch() {
  if (Timer)
    timer_delete(*Timer);
  sigaltstack(&OldStack, nullptr);
}

void watchThisThread() { static thread_local ThreadWatch Watch; }

} // namespace memprof::detail
