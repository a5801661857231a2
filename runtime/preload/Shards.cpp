#include "Shards.h"

#include "Timeline.h"

namespace memprof::preload {

using std::memory_order_relaxed;

static constexpr unsigned MaxShards = 32;
static constexpr int64_t MinSlack = 32 << 10;

static constinit Shard Shards[MaxShards];
static std::atomic<unsigned> ShardCount = 1;
static thread_local unsigned OwnShard;
/// A bit for each shard that lockAllShards() has locked in this thread.
static thread_local uint64_t LockedShards;

/// Tries the shards in use before it takes a new one.
[[gnu::noinline]] static Shard &lockAnotherShard() {
  // This may be a signal handler that has interrupted an exec.
  unlockAllShards();
  for (;; waitBriefly())
    for (unsigned I = 0; I < MaxShards; ++I) {
      if (!Shards[I].Lock.tryLock())
        continue;
      for (unsigned Count = ShardCount; Count <= I;)
        ShardCount.compare_exchange_weak(Count, I + 1);
      OwnShard = I;
      return Shards[I];
    }
}

Shard &lockShard() {
  if (Shard &Own = Shards[OwnShard]; Own.Lock.tryLock()) [[likely]]
    return Own;
  return lockAnotherShard();
}

bool lockAllShards() {
  unsigned WaitsLeft = 50'000;
  for (unsigned I = 0; I < MaxShards; ++I) {
    // A signal handler must not wait for the code that it has interrupted.
    if (Shards[I].Lock.isHeldByThisThread())
      continue;
    for (; !Shards[I].Lock.tryLock(); waitBriefly())
      if (!--WaitsLeft)
        return false;
    LockedShards |= uint64_t{1} << I;
  }
  return true;
}

void unlockAllShards() {
  if (!LockedShards)
    return;
  SignalBlocker Blocked;
  for (unsigned I = 0; I < MaxShards; ++I)
    if (LockedShards >> I & 1)
      Shards[I].Lock.unlock();
  LockedShards = 0;
}

void restartShards() {
  for (Shard &S : Shards) {
    S.Entries.detach();
    S.Lock.unlock();
    S.Balance = 0;
    S.OthersBalance = S.Limit = S.Slack = S.Highest = 0;
    S.Now = S.Cycles = S.RuntimeTime = 0;
  }
  ShardCount = 1;
  LockedShards = OwnShard = 0;
}

static int64_t heapSize() {
  int64_t Sum = 0;
  for (unsigned I = 0, Count = ShardCount; I < Count; ++I)
    Sum += Shards[I].Balance.load(memory_order_relaxed);
  return std::max<int64_t>(Sum, 0);
}

[[gnu::noinline]] static void lookForPeak(Shard &S) {
  heaptable::Header &H = *TableFile.header();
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

void addToBalance(Shard &S, int64_t Bytes) {
  int64_t Balance = S.Balance.load(memory_order_relaxed) + Bytes;
  S.Balance.store(Balance, memory_order_relaxed);
  S.Limit = std::min(S.Limit, Balance + S.Slack);
}

void noteHeapSize(Shard &S) {
  int64_t Balance = S.Balance.load(memory_order_relaxed);
  if (Balance > S.Limit)
    lookForPeak(S);
  S.Highest = std::max(S.Highest, S.OthersBalance + Balance);
}

static void advanceTo(Shard &S, uint64_t Now) {
  TableLock Guard;
  extendTimeline(*TableFile.header(), Now, heapSize());
  raiseTimeline(*TableFile.header(), S.Now, S.Highest);
  S.Now = Now;
  S.Highest = 0;
}

[[gnu::noinline]] void readTime(Shard &S) {
  if (uint64_t Now = milliseconds(); Now > S.Now) {
    advanceTo(S, Now);
    // The next noteHeapSize() then adds up the balances afresh.
    S.Limit = INT64_MIN;
  }
}

void advanceAllShards(uint64_t Now) {
  for (unsigned I = 0; I < ShardCount; ++I)
    advanceTo(Shards[I], Now);
}

} // namespace memprof::preload
