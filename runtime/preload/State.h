// What all threads share: whether the process records, its table, and its
// clock.
#pragma once

#include "Table.h"

namespace memprof::preload {

enum class Phase : uint8_t {
  /// The kernel zeroes the phase in a child, however that was made.
  JustForked = 0,
  Recording,
  Probing,
  Restarting,
  /// finishTable() has measured the blocks in use, but the process may go on.
  Measured,
  Stopped,
};

inline constinit std::atomic<Phase> PhaseBeforeStart = Phase::Stopped;
inline constinit std::atomic<Phase> *CurrentPhase = &PhaseBeforeStart;
/// Unlike the phase, a child inherits this.
inline constinit std::atomic<bool> HasStopped;
inline constinit Table TableFile;

/// Guards TableFile, the timeline, and additions to the stacks and segments. It
/// blocks signals, so that a handler never waits for its own thread.
struct TableLock {
  TableLock() { Lock.lock(); }
  ~TableLock() { Lock.unlock(); }

  alignas(128) static inline constinit SpinLock Lock;
  SignalBlocker Blocked;
};

/// Makes the present the time 0 of this process.
void restartClock();
uint64_t milliseconds();

/// Creates the file of the table. If that fails, it abandons the recording.
bool createTable(ProcessOrigin Origin);

/// Stops recording for good, and reports \p Errno as the cause.
std::nullptr_t abandon(int Errno);

/// Returns null if the table has no room. The caller holds the TableLock.
template <typename Record, typename Fn>
Record *append(heaptable::RecordKind Kind, size_t ExtraBytes, Fn Fill) {
  auto *New = TableFile.append<Record>(Kind, ExtraBytes, Fill);
  return New ? New : abandon(TableFile.error());
}

} // namespace memprof::preload
