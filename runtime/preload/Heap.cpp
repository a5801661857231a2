#include "Heap.h"

#include "LiveBlocks.h"
#include "Shards.h"

#include <utility>

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>

namespace memprof::preload {

using heaptable::TableState;

/// About 0.1 ms of the time stamp counter.
static constexpr uint64_t CyclesPerReading = 1 << 18;

namespace {
/// The new block of a realloc that has not yet freed the old one.
struct MovedBlock {
  uint32_t StackNumber;
  uint64_t Size;
  uint64_t Time;
};

struct ThreadState {
  MovedBlock Moved;
  /// The CPU at its latest allocation or reading of the clock.
  uint32_t Cpu;
  bool IsUpdating;
  int DeferredSignal;
};
} // namespace

static thread_local ThreadState Thread;
static long RecordedPid;
static constinit LiveBlocks Live;
/// What finishTable() measures has records of its own, so it can be undone.
static constinit StackEntries FinalEntries;

/// Forgets the parent's figures, and the locks that its other threads held.
static void restartInChild() {
  // A handler would wait for ever for the phase to change.
  SignalBlocker Blocked;
  if (Phase Expected = Phase::JustForked;
      !CurrentPhase->compare_exchange_strong(Expected, Phase::Restarting))
    return;
  TableFile.detach();
  if (!HasStopped) {
    TableLock::Lock.unlock();
    restartShards();
    FinalEntries.detach();
    restartStacks();
    restartClock();
    Live.clearAccessCounters();
    Thread.Moved = {};
    RecordedPid = currentPid();
  }
  *CurrentPhase = HasStopped ? Phase::Stopped : Phase::Recording;
}

/// Returns whether the process records, once any fork has been dealt with.
[[gnu::noinline]] static bool settlePhase() {
  if (*CurrentPhase == Phase::JustForked)
    restartInChild();
  while (*CurrentPhase == Phase::Restarting)
    waitBriefly();
  return *CurrentPhase == Phase::Recording || *CurrentPhase == Phase::Measured;
}

bool isRecording() {
  return CurrentPhase->load(std::memory_order_acquire) == Phase::Recording ||
         settlePhase();
}

/// Returns whether the process goes on recording.
[[gnu::noinline]] static bool undoFinishTable() {
  if (HasStopped)
    return false;
  TableLock Guard;
  if (*CurrentPhase == Phase::Measured) {
    if (TableFile.header())
      TableFile.header()->State = TableState::Running;
    FinalEntries.resetRecords();
    *CurrentPhase = Phase::Recording;
  }
  return !HasStopped;
}

/// Runs \p Update with a locked shard, unless the recording has stopped.
template <typename Fn>
[[gnu::always_inline]] static inline void withShard(Fn Update) {
  Shard &S = lockShard();
  Thread.IsUpdating = true;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (CurrentPhase->load(std::memory_order_acquire) == Phase::Recording ||
      undoFinishTable()) [[likely]]
    Update(S);
  S.Lock.unlock();
  Thread.IsUpdating = false;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (Thread.DeferredSignal) [[unlikely]]
    raiseInThisThread(std::exchange(Thread.DeferredSignal, 0));
}

bool deferSignal(int Signal) {
  if (Thread.IsUpdating)
    Thread.DeferredSignal = Signal;
  return Thread.IsUpdating;
}

/// False for a block that was not counted, and for most damaged headers.
static bool isCounted(const BlockHeader &Header) {
  return Header.StackNumber - 1 < NextStack - 1 && Header.Size;
}

[[gnu::always_inline]] static inline void
changeHeap(Shard &S, CountersRecord &Counters, int64_t Bytes, uint64_t Now) {
  changeInUse(Counters, Bytes, Now, peakBytes());
  addToBalance(S, Bytes);
  noteHeapSize(S);
}

/// As in heaptrack, a realloc's old and new blocks do not count together. So
/// the new one comes into use only once the old one has been freed.
[[gnu::noinline]] static void finishMove() {
  MovedBlock Moved = std::exchange(Thread.Moved, {});
  withShard([&](Shard &S) {
    if (CountersRecord *Counters = S.Entries.countersOf(Moved.StackNumber))
      changeHeap(S, *Counters, static_cast<int64_t>(Moved.Size), Moved.Time);
  });
}

static void onAllocate(const void *Pointer, size_t Size) {
  const auto *Frame =
      static_cast<const uintptr_t *>(__builtin_frame_address(0));
  if (!isRecording()) [[unlikely]] {
    if (*CurrentPhase == Phase::Probing)
      noteProbe(Frame);
    return;
  }
  uintptr_t Block = addressOf(Pointer);
  BlockHeader &Header = headerOf(Block);
  uint32_t Number = numberCurrentStack(Header.StackId, Frame);
  // A signal handler may allocate in the middle of a realloc.
  if (Thread.Moved.Size) [[unlikely]]
    finishMove();
  bool IsMoving = isMovingBlock(Frame);
  withShard([&](Shard &S) {
    CountersRecord *Counters = S.Entries.countersOf(Number);
    if (!Counters) [[unlikely]]
      return;
    // The runtime's time is 0 until the program's constructors run.
    if (Header.RuntimeTime != S.RuntimeTime || !Header.RuntimeTime)
        [[unlikely]] {
      S.RuntimeTime = Header.RuntimeTime;
      readTime(S);
    }
    uint64_t Now = S.Now;
    Thread.Cpu = Header.Cpu;
    Header.StackNumber = Number;
    Header.Time = Now;
    countAllocation(*Counters, Size, Now);
    if (IsMoving)
      Thread.Moved = {Number, Size, Now};
    else
      changeHeap(S, *Counters, static_cast<int64_t>(Size), Now);
    clearLastCounters(Block, Size);
    if (!Live.insert(Block, Size)) [[unlikely]]
      abandon(ENOMEM);
  });
}

static void countFree(uintptr_t Block) {
  uint64_t Cycles = __builtin_ia32_rdtsc() / CyclesPerReading;
  const BlockHeader Header = headerOf(Block);
  if (!isCounted(Header)) [[unlikely]] {
    Live.erase(Block);
    return;
  }
  // The block is erased before it is measured. If a signal handler ends the
  // process in between, it then counts as unmeasured, and not twice.
  withShard([&](Shard &S) {
    if (Header.StackNumber < FirstStack) [[unlikely]] {
      uint64_t Now = milliseconds();
      Live.erase(Block);
      S.Entries.measureInherited(Block, Now);
      return;
    }
    // Another shard may have given the block a time that is ahead of this one.
    if (Cycles != S.Cycles || static_cast<int32_t>(Header.Time - S.Now) > 0)
        [[unlikely]] {
      S.Cycles = Cycles;
      Thread.Cpu = sched_getcpu();
      readTime(S);
    }
    Live.erase(Block);
    if (CountersRecord *Counters =
            S.Entries.measure(Block, Header, S.Now, Thread.Cpu)) [[likely]]
      changeHeap(S, *Counters, -static_cast<int64_t>(Header.Size), S.Now);
  });
}

static void onFree(const void *Pointer) {
  if (!isRecording()) [[unlikely]]
    return;
  countFree(addressOf(Pointer));
  if (Thread.Moved.Size)
    finishMove();
}

void declineRecording() {
  if (createTable(ProcessOrigin::NewRun))
    abandon(ENOTSUP);
}

bool startRecording(bool ContinuesRun) {
  restartClock();
  RecordedPid = currentPid();
  if (!createTable(ContinuesRun ? ProcessOrigin::Exec : ProcessOrigin::NewRun))
    return false;
  auto *PhasePage = reserve<std::atomic<Phase>>(PageSize);
  if (!PhasePage || !reserveStacks() || !Live.init()) {
    abandon(ENOMEM);
    return false;
  }
  CurrentPhase = PhasePage;
  *CurrentPhase = Phase::Probing;
  if (systemCall(SYS_madvise, CurrentPhase, PageSize, MADV_WIPEONFORK) ||
      !installHooks(onAllocate, onFree) || !checkProfiler()) {
    abandon(ENOTSUP);
    return false;
  }
  TableFile.header()->HasHistograms = hasHistograms();
  pthread_atfork(nullptr, nullptr, restartInChild);
  *CurrentPhase = Phase::Recording;
  return true;
}

void openRawProfile() {
  // A child's raw profile repeats its parent's, so a table must replace it.
  if (isRecording())
    ensureTable();
  if (!TableFile.header())
    return;
  // If the runtime could not open the file itself, it would change the exit
  // status. A write to a descriptor that is not open fails silently.
  Descriptor Raw = openInDirectory(TableFile.rawProfileName(),
                                   O_WRONLY | O_CREAT | O_APPEND);
  setReportDescriptor(Raw ? Raw.release() : INT32_MAX);
}

bool isIdleChild() {
  return isRecording() && !TableFile.header() &&
         !existsInDirectory(TableFile.rawProfileName());
}

void finishTable() {
  if (!isRecording() || currentPid() != RecordedPid)
    return;
  SignalBlocker Blocked;
  // If this is a handler that has interrupted an update, that may never go on.
  Thread.IsUpdating = false;
  if (!lockAllShards() || !undoFinishTable())
    return;
  uint64_t Now = milliseconds();
  uint32_t Cpu = sched_getcpu();
  Live.forEach([&](uintptr_t Block) {
    const BlockHeader &Header = headerOf(Block);
    if (HasStopped || !isCounted(Header))
      return;
    if (Header.StackNumber < FirstStack)
      FinalEntries.measureInherited(Block, Now);
    else
      FinalEntries.measure(Block, Header, Now, Cpu);
  });
  if (!isIdleChild() && ensureTable())
    advanceAllShards(Now);
  TableLock Guard;
  if (HasStopped)
    return;
  *CurrentPhase = Phase::Measured;
  if (TableFile.header())
    TableFile.header()->State = TableState::Finished;
}

void resumeOtherThreads() { unlockAllShards(); }

void stopRecording() {
  SignalBlocker Blocked;
  finishTable();
  if (currentPid() == RecordedPid) {
    HasStopped = true;
    *CurrentPhase = Phase::Stopped;
  }
  resumeOtherThreads();
}

} // namespace memprof::preload
