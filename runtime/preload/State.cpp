#include "State.h"

#include <ctime>

namespace memprof::preload {

static int (*ReadClock)(clockid_t, timespec *);
static uint64_t StartClock;

static uint64_t nanoseconds() {
  timespec Time = {};
  ReadClock(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1'000'000'000 + Time.tv_nsec;
}

void restartClock() {
  if (!ReadClock)
    findNext(ReadClock, "clock_gettime");
  StartClock = nanoseconds();
}

uint64_t milliseconds() { return (nanoseconds() - StartClock) / 1'000'000; }

bool createTable(ProcessOrigin Origin) {
  int Errno = TableFile.create(StartClock, Origin);
  if (Errno)
    abandon(Errno);
  return !Errno;
}

std::nullptr_t abandon(int Errno) {
  if (HasStopped.exchange(true))
    return nullptr;
  *CurrentPhase = Phase::Stopped;
  if (heaptable::Header *H = TableFile.header()) {
    H->Errno = Errno;
    H->State = heaptable::TableState::Abandoned;
  }
  reportFailure(Errno);
  return nullptr;
}

} // namespace memprof::preload
