// Threads must not share a cache line on every allocation. So the figures are
// split into shards, each with a lock, its own records and its own balance of
// bytes. A thread keeps to one shard until it finds it locked, and then moves
// to the next. A program whose threads never allocate at the same time thus has
// one shard, and its peak is exact.
//
// With several shards, each remembers the sum of the others' balances, and adds
// them up afresh when it suspects a new peak, when it has grown by its Slack,
// and every millisecond. So a peak can be missed by at most one Slack for each
// shard.

#include "Heap.h"

#include "Counters.h"
#include "LiveBlocks.h"
#include "Timeline.h"

#include <ctime>
#include <utility>

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>

namespace memprof::preload {

using heaptable::RecordKind;
using heaptable::SegmentRecord;
using heaptable::StackRecord;
using heaptable::TableState;
using std::memory_order_relaxed;

static constexpr unsigned MaxShards = 32;
static constexpr uint32_t MaxStacks = 1 << 26;
static constexpr size_t MaxSegments = 1 << 20;
static constexpr int64_t MinSlack = 32 << 10;
/// About 0.1 ms of the time stamp counter.
static constexpr uint64_t CyclesPerReading = 1 << 18;

namespace {
enum class Phase : uint8_t {
  /// The kernel zeroes the phase in a child, however that was made.
  JustForked = 0,
  Recording,
  Probing,
  Restarting,
  /// A FinalMeasurement is in the table, but the process may go on.
  Measured,
  Stopped,
};

struct StackEntry {
  CountersRecord *Counters;
  HistogramRecord *Histogram;
};

struct alignas(128) Shard {
  SpinLock Lock;
  StackEntry *Entries = nullptr; ///< By the stack's index in this table.
  /// The bytes allocated less those freed. Other shards read it.
  std::atomic<int64_t> Balance = 0;
  int64_t OthersBalance = 0;
  /// A Balance above this makes the shard look for a new peak.
  int64_t Limit = 0;
  int64_t Slack = 0;
  /// The largest size of the heap that it has seen in this millisecond.
  int64_t Highest = 0;
  uint64_t Now = 0;
  /// Two cheap clocks. Now is read again only when one of them has moved.
  uint32_t RuntimeTime = 0;
  uint64_t Cycles = 0;
};

struct ThreadState {
  unsigned ShardIndex;
  /// The CPU at its latest allocation or reading of the clock.
  uint32_t Cpu;
  bool IsInHook;
  bool HoldsShard;
  bool HoldsTable;
  int DeferredSignal;
};
} // namespace

static std::atomic<Phase> *CurrentPhase;
static bool HasStopped; ///< Unlike the phase, a child inherits this.
static long RecordedPid;
static uint64_t StartClock;
static int (*ReadClock)(clockid_t, timespec *);
static thread_local ThreadState Thread;

static Shard Shards[MaxShards];
static std::atomic<unsigned> ShardCount = 1;
/// This holds the records of the FinalMeasurement, so that it can be undone.
static Shard FinalShard;
static LiveBlocks Live;
static Table File;

// Stacks are numbered from 1, and a forked child goes on counting. Those below
// FirstStack are in an ancestor's table, and so are the blocks that have them.
static const StackRecord **Stacks;
static uint32_t FirstStack = 1;
static uint32_t NextStack = 1;
static std::atomic<uint32_t> *StackOfRuntimeId;
static const SegmentRecord **Segments;
static size_t SegmentCount;

[[gnu::always_inline]] static inline void leaveHook() {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  Thread.IsInHook = false;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (Thread.DeferredSignal) [[unlikely]]
    raiseInThisThread(std::exchange(Thread.DeferredSignal, 0));
}

namespace {
/// Guards File, the timeline, and additions to Stacks and Segments.
struct TableLock {
  alignas(128) static inline SpinLock Lock;
  TableLock() {
    Thread.HoldsTable = true;
    Lock.lock();
  }
  TableLock(const TableLock &) = delete;
  ~TableLock() {
    Lock.unlock();
    Thread.HoldsTable = false;
  }
};

/// Marks the time in which a signal handler must not enter this file again.
struct HookScope {
  HookScope() {
    Thread.IsInHook = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  HookScope(const HookScope &) = delete;
  ~HookScope() { leaveHook(); }
};
} // namespace

static uint64_t nanoseconds() {
  timespec Time = {};
  ReadClock(CLOCK_MONOTONIC, &Time);
  return Time.tv_sec * 1'000'000'000 + Time.tv_nsec;
}

static uint64_t milliseconds() {
  return (nanoseconds() - StartClock) / 1'000'000;
}

static std::nullptr_t abandon(int Errno) {
  HasStopped = true;
  if (CurrentPhase && CurrentPhase->exchange(Phase::Stopped) == Phase::Stopped)
    return nullptr;
  if (heaptable::Header *H = File.header()) {
    H->Errno = Errno;
    H->State = TableState::Abandoned;
  }
  reportFailure(Errno);
  return nullptr;
}

template <typename Record, typename Fn>
static Record *append(RecordKind Kind, size_t ExtraBytes, Fn Fill) {
  auto *New = File.append<Record>(Kind, ExtraBytes, Fill);
  return New ? New : abandon(File.error());
}

static const SegmentRecord *appendSegment(const SegmentRecord &From,
                                          const void *Path) {
  return append<SegmentRecord>(RecordKind::Segment, From.PathSize,
                               [&](SegmentRecord &New) {
                                 heaptable::RecordHeader Head = New.Head;
                                 New = From;
                                 New.Head = Head;
                                 copyBytes(&New + 1, Path, From.PathSize);
                               });
}

/// A forked child makes its table only when it needs one, as most call exec.
[[gnu::noinline]] static bool createChildTable() {
  TableLock Guard;
  if (File.header() || HasStopped)
    return !HasStopped;
  if (int Errno = File.create(StartClock, /*IsForked=*/true))
    abandon(Errno);
  for (size_t I = 0; I < SegmentCount && !HasStopped; ++I)
    appendSegment(*Segments[I], Segments[I] + 1);
  return !HasStopped;
}

static bool ensureTable() { return File.header() || createChildTable(); }

/// Forgets the parent's figures, and the locks that its other threads held.
static void restartInChild() {
  if (Phase Expected = Phase::JustForked;
      !CurrentPhase->compare_exchange_strong(Expected, Phase::Restarting))
    return;
  File.detach();
  if (!HasStopped) {
    auto Reset = [](Shard &S) {
      if (S.Entries)
        discard(S.Entries, NextStack - FirstStack);
      S.Lock.unlock();
      S.Balance = 0;
      S.OthersBalance = S.Limit = S.Slack = S.Highest = 0;
      S.Now = S.Cycles = S.RuntimeTime = 0;
    };
    std::ranges::for_each(Shards, Reset);
    Reset(FinalShard);
    ShardCount = 1;
    Thread.ShardIndex = 0;
    TableLock::Lock.unlock();
    discard(StackOfRuntimeId, MaxStacks);
    FirstStack = NextStack;
    Live.clearAccessCounters();
    RecordedPid = currentPid();
    StartClock = nanoseconds();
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

static bool isRecording() {
  return CurrentPhase->load(std::memory_order_acquire) == Phase::Recording ||
         settlePhase();
}

/// Returns whether the process goes on recording.
[[gnu::noinline]] static bool undoFinalMeasurement() {
  TableLock Guard;
  Phase Previous = Phase::Measured;
  if (!CurrentPhase->compare_exchange_strong(Previous, Phase::Recording))
    return Previous == Phase::Recording;
  if (File.header())
    File.header()->State = TableState::Running;
  for (uint32_t I = 0; FinalShard.Entries && I < NextStack - FirstStack; ++I) {
    if (CountersRecord *Counters = FinalShard.Entries[I].Counters)
      resetCounters(*Counters, I);
    if (HistogramRecord *Histogram = FinalShard.Entries[I].Histogram)
      resetHistogram(*Histogram);
  }
  return true;
}

/// Tries the shards in use before it takes a new one.
[[gnu::noinline]] static Shard *lockAnotherShard() {
  for (;; waitBriefly())
    for (unsigned I = 0; I < MaxShards; ++I) {
      if (!Shards[I].Lock.tryLock())
        continue;
      for (unsigned Count = ShardCount; Count <= I;)
        ShardCount.compare_exchange_weak(Count, I + 1);
      Thread.ShardIndex = I;
      return &Shards[I];
    }
}

/// Runs \p Update with a locked shard, unless the recording has stopped.
template <typename Fn>
[[gnu::always_inline]] static inline void withShard(Fn Update) {
  HookScope Scope;
  Shard *S = &Shards[Thread.ShardIndex];
  if (!S->Lock.tryLock()) [[unlikely]]
    S = lockAnotherShard();
  Thread.HoldsShard = true;
  if (CurrentPhase->load(memory_order_relaxed) == Phase::Recording ||
      undoFinalMeasurement()) [[likely]]
    Update(*S);
  Thread.HoldsShard = false;
  S->Lock.unlock();
}

static int64_t heapSize() {
  int64_t Sum = 0;
  for (unsigned I = 0, Count = ShardCount; I < Count; ++I)
    Sum += Shards[I].Balance.load(memory_order_relaxed);
  return std::max<int64_t>(Sum, 0);
}

static uint64_t peakBytes() {
  return __atomic_load_n(&File.header()->PeakBytes, __ATOMIC_RELAXED);
}

[[gnu::noinline]] static void lookForPeak(Shard &S) {
  heaptable::Header &H = *File.header();
  int64_t Size = heapSize();
  uint64_t Peak = peakBytes();
  // A sum is too large if this thread was preempted in the middle of it.
  if (static_cast<uint64_t>(Size) > Peak)
    Size = std::min(Size, heapSize());
  while (static_cast<uint64_t>(Size) > Peak)
    if (__atomic_compare_exchange_n(&H.PeakBytes, &Peak, Size, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      Peak = Size;
      H.PeakTime = S.Now;
    }
  int64_t Balance = S.Balance.load(memory_order_relaxed);
  S.OthersBalance = Size - Balance;
  S.Slack = std::max<int64_t>(MinSlack, Peak / 1024);
  // While several shards grow, each tolerates a small step before it writes to
  // the header again.
  int64_t NextPeak = Peak + (ShardCount > 1 ? Peak / 4096 : 0);
  S.Limit = std::min(NextPeak - S.OthersBalance, Balance + S.Slack);
}

static void addToBalance(Shard &S, int64_t Bytes) {
  int64_t Balance = S.Balance.load(memory_order_relaxed) + Bytes;
  S.Balance.store(Balance, memory_order_relaxed);
  S.Limit = std::min(S.Limit, Balance + S.Slack);
}

static void noteHeapSize(Shard &S) {
  int64_t Balance = S.Balance.load(memory_order_relaxed);
  if (Balance > S.Limit)
    lookForPeak(S);
  S.Highest = std::max(S.Highest, S.OthersBalance + Balance);
}

static void advanceTo(Shard &S, uint64_t Now) {
  TableLock Guard;
  extendTimeline(*File.header(), Now, heapSize());
  raiseTimeline(*File.header(), S.Now, S.Highest);
  S.Now = Now;
  S.Highest = 0;
}

[[gnu::noinline]] static void readTime(Shard &S) {
  Thread.Cpu = sched_getcpu();
  if (uint64_t Now = milliseconds(); Now > S.Now) {
    advanceTo(S, Now);
    // The next noteHeapSize() then adds up the balances afresh.
    S.Limit = INT64_MIN;
  }
}

/// Returns the number of the stack with \p RuntimeId. If it is new, \p FillPCs
/// writes its \p Depth PCs. Returns 0 if the table has no room.
template <typename Fn>
static uint32_t addStack(uint32_t RuntimeId, uint32_t Depth, Fn FillPCs) {
  TableLock Guard;
  if (RuntimeId >= MaxStacks || NextStack >= MaxStacks) {
    abandon(EOVERFLOW);
    return 0;
  }
  if (uint32_t Known = StackOfRuntimeId[RuntimeId])
    return Known;
  Stacks[NextStack] = append<StackRecord>(
      RecordKind::Stack, Depth * sizeof(uint64_t), [&](StackRecord &New) {
        New.RuntimeId = RuntimeId;
        New.Depth = Depth;
        FillPCs(reinterpret_cast<uint64_t *>(&New + 1));
      });
  if (!Stacks[NextStack])
    return 0;
  StackOfRuntimeId[RuntimeId] = NextStack++;
  return NextStack - 1;
}

[[gnu::noinline]] static uint32_t addCurrentStack(uint32_t RuntimeId,
                                                  const uintptr_t *HookFrame) {
  // The runtime has no trace for a thread that it is still setting up. The
  // hook's own return address then stands in.
  const StackTrace *Trace = RuntimeId ? findStackTrace(HookFrame) : nullptr;
  const uintptr_t *Addresses = Trace ? Trace->ReturnAddresses : HookFrame + 1;
  uint32_t Depth = 1;
  while (Trace && Depth < Trace->Depth && Addresses[Depth] > 1)
    ++Depth;
  return addStack(RuntimeId, Depth, [&](uint64_t *PCs) {
    for (uint32_t I = 0; I < Depth; ++I)
      PCs[I] = Addresses[I] - 1;
  });
}

[[gnu::noinline]] static uint32_t addInheritedStack(uint32_t Number) {
  const StackRecord *Old = Stacks[Number];
  return addStack(Old->RuntimeId, Old->Depth, [&](uint64_t *PCs) {
    copyBytes(PCs, Old + 1, Old->Depth * sizeof(uint64_t));
  });
}

[[gnu::noinline]] static StackEntry *addEntry(Shard &S, uint32_t Index) {
  if (!S.Entries && !(S.Entries = reserve<StackEntry>(MaxStacks)))
    return abandon(ENOMEM);
  TableLock Guard;
  StackEntry &Entry = S.Entries[Index];
  Entry.Counters =
      append<CountersRecord>(RecordKind::Counters, 0, [&](CountersRecord &New) {
        resetCounters(New, Index);
      });
  return Entry.Counters ? &Entry : nullptr;
}

/// Null if the table has no room.
static StackEntry *entryOf(Shard &S, uint32_t Number) {
  if (!Number)
    return nullptr;
  uint32_t Index = Number - FirstStack;
  return S.Entries && S.Entries[Index].Counters ? &S.Entries[Index]
                                                : addEntry(S, Index);
}

[[gnu::noinline]] static void countHistogram(StackEntry &Entry,
                                             uintptr_t Block) {
  size_t Count = std::min((headerOf(Block).Size + 7) / 8, heaptable::MaxCells);
  if (HistogramRecord *Old = Entry.Histogram; capacityOf(Old) < Count) {
    size_t Capacity =
        std::max(Count, std::min(2 * capacityOf(Old), heaptable::MaxCells));
    TableLock Guard;
    auto *New = append<HistogramRecord>(
        RecordKind::Histogram, Capacity * sizeof(uint32_t),
        [&](HistogramRecord &Empty) { Empty.Stack = Entry.Counters->Stack; });
    if (!New)
      return;
    if (Old) {
      addCells(*New, cellsOf(*Old), Old->CellCount);
      Old->CellCount = 0;
    }
    Entry.Histogram = New;
  }
  addCells(*Entry.Histogram, cellOf(Block), Count);
}

/// Counts the accesses and the lifetime of a block of this process's own.
/// Returns its record, or null if the table has no room.
[[gnu::always_inline]] static inline CountersRecord *
measure(Shard &S, uintptr_t Block, const BlockHeader &Header) {
  StackEntry *Entry = entryOf(S, Header.StackNumber);
  if (!Entry) [[unlikely]]
    return nullptr;
  CountersRecord *Counters = Entry->Counters;
  countMeasurement(*Counters, Header, countAccesses(Block, Header.Size), S.Now,
                   Thread.Cpu);
  if (hasHistograms())
    countHistogram(*Entry, Block);
  return Counters;
}

/// A forked child adds only its accesses to a block of its parent's.
[[gnu::noinline]] static void measureInherited(Shard &S, uintptr_t Block,
                                               uint64_t Now) {
  const BlockHeader &Header = headerOf(Block);
  uint64_t Accesses = countAccesses(Block, Header.Size);
  if (!Accesses || !ensureTable())
    return;
  StackEntry *Entry = entryOf(S, addInheritedStack(Header.StackNumber));
  if (!Entry)
    return;
  addAccesses(*Entry->Counters, Accesses, Header.Size, Now);
  if (hasHistograms())
    countHistogram(*Entry, Block);
}

/// False for a block that was not counted, and for most damaged headers.
static bool isCounted(const BlockHeader &Header) {
  return Header.StackNumber - 1 < NextStack - 1 && Header.Size;
}

static void onAllocate(const void *Pointer, size_t Size) {
  const auto *Frame =
      static_cast<const uintptr_t *>(__builtin_frame_address(0));
  uintptr_t Block = addressOf(Pointer);
  BlockHeader &Header = headerOf(Block);
  if (Thread.IsInHook || !isRecording()) [[unlikely]] {
    if (*CurrentPhase == Phase::Probing)
      noteProbe(Frame);
    else if (*CurrentPhase != Phase::Stopped)
      Header.StackNumber = 0;
    return;
  }
  uint32_t Number =
      Header.StackId < MaxStacks ? StackOfRuntimeId[Header.StackId].load() : 0;
  // As in heaptrack, a realloc's old and new blocks do not count together.
  bool CanBePeak = !isMovingBlock(Frame);
  withShard([&](Shard &S) {
    if (!Number && ensureTable()) [[unlikely]]
      Number = addCurrentStack(Header.StackId, Frame);
    StackEntry *Entry = entryOf(S, Number);
    if (!Entry) [[unlikely]]
      return;
    CountersRecord &Counters = *Entry->Counters;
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
    changeInUse(Counters, Size, Now, peakBytes());
    countAllocation(Counters, Size, Now);
    addToBalance(S, Size);
    if (CanBePeak)
      noteHeapSize(S);
    if (!Live.insert(Block, Size)) [[unlikely]]
      abandon(ENOMEM);
  });
  clearLastCounters(Block, Size);
}

static void onFree(const void *Pointer) {
  uint64_t Cycles = __builtin_ia32_rdtsc() / CyclesPerReading;
  uintptr_t Block = addressOf(Pointer);
  if (!isRecording()) [[unlikely]]
    return;
  const BlockHeader Header = headerOf(Block);
  if (Thread.IsInHook || !isCounted(Header)) [[unlikely]] {
    Live.erase(Block);
    return;
  }
  withShard([&](Shard &S) {
    if (Header.StackNumber < FirstStack) [[unlikely]] {
      measureInherited(S, Block, milliseconds());
      Live.erase(Block);
      return;
    }
    // Another shard may have given the block a time that is ahead of this one.
    if (Cycles != S.Cycles || static_cast<int32_t>(Header.Time - S.Now) > 0)
        [[unlikely]] {
      S.Cycles = Cycles;
      readTime(S);
    }
    if (CountersRecord *Counters = measure(S, Block, Header)) [[likely]] {
      auto Bytes = -static_cast<int64_t>(Header.Size);
      changeInUse(*Counters, Bytes, S.Now, peakBytes());
      addToBalance(S, Bytes);
      noteHeapSize(S);
    }
    Live.erase(Block);
  });
}

void declineRecording() {
  File.create(0, /*IsForked=*/false);
  abandon(ENOTSUP);
}

bool startRecording() {
  findNext(ReadClock, "clock_gettime");
  StartClock = nanoseconds();
  RecordedPid = currentPid();
  if (int Errno = File.create(StartClock, /*IsForked=*/false)) {
    abandon(Errno);
    return false;
  }
  Stacks = reserve<const StackRecord *>(MaxStacks);
  StackOfRuntimeId = reserve<std::atomic<uint32_t>>(MaxStacks);
  Segments = reserve<const SegmentRecord *>(MaxSegments);
  CurrentPhase = reserve<std::atomic<Phase>>(PageSize);
  if (!Stacks || !StackOfRuntimeId || !Segments || !CurrentPhase ||
      !Live.init()) {
    abandon(ENOMEM);
    return false;
  }
  *CurrentPhase = Phase::Probing;
  if (systemCall(SYS_madvise, CurrentPhase, PageSize, MADV_WIPEONFORK) ||
      !installHooks(onAllocate, onFree) || !checkProfiler()) {
    abandon(ENOTSUP);
    return false;
  }
  File.header()->HasHistograms = hasHistograms();
  pthread_atfork(nullptr, nullptr, restartInChild);
  *CurrentPhase = Phase::Recording;
  return true;
}

void addSegment(const SegmentRecord &Segment, const char *Path) {
  if (!CurrentPhase || Thread.IsInHook || !isRecording())
    return;
  HookScope Scope;
  if (!ensureTable())
    return;
  TableLock Guard;
  // If it replaces an unloaded library, a known stack id may have a new
  // meaning.
  if (std::any_of(Segments, Segments + SegmentCount,
                  [&](const SegmentRecord *Old) {
                    return Old->Start < Segment.End && Segment.Start < Old->End;
                  }))
    discard(StackOfRuntimeId, MaxStacks);
  const SegmentRecord *New = appendSegment(Segment, Path);
  if (New && SegmentCount < MaxSegments) {
    Segments[SegmentCount] = New;
    ++SegmentCount;
  }
}

void openRawProfile() {
  // A child's raw profile repeats its parent's, so a table must replace it.
  if (!Thread.IsInHook && isRecording()) {
    HookScope Scope;
    ensureTable();
  }
  if (!File.header())
    return;
  // If the runtime could not open the file itself, it would change the exit
  // status. A write to a descriptor that is not open fails silently.
  Descriptor Raw =
      openInDirectory(File.rawProfileName(), O_WRONLY | O_CREAT | O_APPEND);
  setReportDescriptor(Raw ? Raw.release() : INT32_MAX);
}

bool deferSignal(int Signal) {
  if (Thread.IsInHook)
    Thread.DeferredSignal = Signal;
  return Thread.IsInHook;
}

bool isIdleChild() { return !File.header(); }

/// Sets a bit for each shard that it locks. It gives up after some seconds,
/// because a thread that a signal handler has parked may never unlock its own.
static bool lockAllShards(uint64_t &Locked) {
  unsigned WaitsLeft = 50'000;
  for (unsigned I = 0; I < MaxShards; ++I) {
    if (Thread.HoldsShard && I == Thread.ShardIndex)
      continue;
    for (; !Shards[I].Lock.tryLock(); waitBriefly())
      if (!--WaitsLeft)
        return false;
    Locked |= uint64_t{1} << I;
  }
  return true;
}

FinalMeasurement::FinalMeasurement() {
  if (!CurrentPhase || Thread.HoldsTable || !isRecording() ||
      currentPid() != RecordedPid)
    return;
  SignalBlocker Blocked;
  WasInHook = std::exchange(Thread.IsInHook, true);
  if (!lockAllShards(LockedShards) || !isRecording())
    return;
  undoFinalMeasurement();
  FinalShard.Now = milliseconds();
  Thread.Cpu = sched_getcpu();
  Live.forEach([](uintptr_t Block) {
    const BlockHeader &Header = headerOf(Block);
    if (HasStopped || !isCounted(Header))
      return;
    if (Header.StackNumber < FirstStack)
      measureInherited(FinalShard, Block, FinalShard.Now);
    else
      measure(FinalShard, Block, Header);
  });
  if (HasStopped)
    return;
  *CurrentPhase = Phase::Measured;
  if (!File.header())
    return;
  for (unsigned I = 0; I < ShardCount; ++I)
    advanceTo(Shards[I], FinalShard.Now);
  File.header()->State = TableState::Finished;
}

void FinalMeasurement::release() {
  for (unsigned I = 0; I < MaxShards; ++I)
    if (LockedShards >> I & 1)
      Shards[I].Lock.unlock();
  LockedShards = 0;
  if (!std::exchange(WasInHook, true))
    leaveHook();
}

void stopRecording() {
  SignalBlocker Blocked;
  FinalMeasurement Final;
  if (CurrentPhase && currentPid() == RecordedPid) {
    HasStopped = true;
    *CurrentPhase = Phase::Stopped;
  }
  Final.release();
}

} // namespace memprof::preload
