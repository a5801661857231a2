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
#pragma once

#include "StackEntries.h"

namespace memprof::preload {

struct alignas(128) Shard {
  SpinLock Lock;
  StackEntries Entries;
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

/// Locks a shard for this thread. In a signal handler, that is another one than
/// the interrupted code holds.
Shard &lockShard();

/// Keeps other threads from changing the figures. It gives up after some
/// seconds, because a thread that a signal handler has parked may never unlock
/// its shard. The caller blocks signals.
bool lockAllShards();
/// Unlocks what lockAllShards() has locked in this thread, if anything.
void unlockAllShards();

/// In a forked child, forgets the parent's figures and its threads' locks.
void restartShards();

inline uint64_t peakBytes() {
  return __atomic_load_n(&TableFile.header()->PeakBytes, __ATOMIC_RELAXED);
}

void addToBalance(Shard &S, int64_t Bytes);
/// Takes the present size of the heap into the peak and the timeline.
void noteHeapSize(Shard &S);

/// Reads the clock into S.Now.
void readTime(Shard &S);
/// Completes the timeline up to \p Now. The caller has locked all shards.
void advanceAllShards(uint64_t Now);

} // namespace memprof::preload
