// The records that one shard has for each stack, and measuring a block into
// them.
#pragma once

#include "Counters.h"
#include "Stacks.h"

namespace memprof::preload {

class StackEntries {
public:
  /// The record of the stack with \p Number. It is null if \p Number is 0, or
  /// if the table has no room.
  CountersRecord *countersOf(uint32_t Number) {
    if (!Number) [[unlikely]]
      return nullptr;
    uint32_t Index = Number - FirstStack;
    if (Entries && Entries[Index].Counters) [[likely]]
      return Entries[Index].Counters;
    return addCounters(Index);
  }

  /// Counts the accesses and the lifetime of a block of this process's own.
  /// Returns its record, or null if the table has no room.
  [[gnu::always_inline]] CountersRecord *measure(uintptr_t Block,
                                                 const BlockHeader &Header,
                                                 uint64_t Now, uint32_t Cpu) {
    CountersRecord *Counters = countersOf(Header.StackNumber);
    if (!Counters) [[unlikely]]
      return nullptr;
    countMeasurement(*Counters, Header, countAccesses(Block, Header.Size), Now,
                     Cpu);
    if (hasHistograms())
      countHistogram(Entries[Header.StackNumber - FirstStack], Block);
    return Counters;
  }

  /// A forked child adds only its accesses to a block of its parent's.
  void measureInherited(uintptr_t Block, uint64_t Now);

  /// Takes back everything that was counted. The records stay in the table.
  void resetRecords();
  /// In a forked child, leaves the records to the parent. It must be called
  /// before restartStacks().
  void detach();

private:
  struct Entry {
    CountersRecord *Counters;
    HistogramRecord *Histogram;
  };

  CountersRecord *addCounters(uint32_t Index);
  static void countHistogram(Entry &Records, uintptr_t Block);

  Entry *Entries = nullptr; ///< By the stack's index in this table.
};

} // namespace memprof::preload
