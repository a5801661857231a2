#include "StackEntries.h"

namespace memprof::preload {

using heaptable::RecordKind;

[[gnu::noinline]] CountersRecord *StackEntries::addCounters(uint32_t Index) {
  if (!Entries && !(Entries = reserve<Entry>(MaxStacks)))
    return abandon(ENOMEM);
  TableLock Guard;
  return Entries[Index].Counters = append<CountersRecord>(
             RecordKind::Counters, 0,
             [&](CountersRecord &New) { resetCounters(New, Index); });
}

[[gnu::noinline]] void StackEntries::countHistogram(Entry &Records,
                                                    uintptr_t Block) {
  size_t Count = std::min((headerOf(Block).Size + 7) / 8, heaptable::MaxCells);
  if (HistogramRecord *Old = Records.Histogram; capacityOf(Old) < Count) {
    size_t Capacity =
        std::max(Count, std::min(2 * capacityOf(Old), heaptable::MaxCells));
    TableLock Guard;
    auto *New = append<HistogramRecord>(
        RecordKind::Histogram, Capacity * sizeof(uint32_t),
        [&](HistogramRecord &Empty) { Empty.Stack = Records.Counters->Stack; });
    if (!New)
      return;
    if (Old) {
      addCells(*New, cellsOf(*Old), Old->CellCount);
      Old->CellCount = 0;
    }
    Records.Histogram = New;
  }
  addCells(*Records.Histogram, cellOf(Block), Count);
}

[[gnu::noinline]] void StackEntries::measureInherited(uintptr_t Block,
                                                      uint64_t Now) {
  const BlockHeader &Header = headerOf(Block);
  uint64_t Accesses = countAccesses(Block, Header.Size);
  if (!Accesses)
    return;
  uint32_t Number = numberInheritedStack(Header.StackNumber);
  CountersRecord *Counters = countersOf(Number);
  if (!Counters)
    return;
  addAccesses(*Counters, Accesses, Header.Size, Now);
  if (hasHistograms())
    countHistogram(Entries[Number - FirstStack], Block);
}

void StackEntries::resetRecords() {
  for (uint32_t I = 0; Entries && I < NextStack - FirstStack; ++I) {
    if (CountersRecord *Counters = Entries[I].Counters)
      resetCounters(*Counters, I);
    if (HistogramRecord *Histogram = Entries[I].Histogram)
      resetHistogram(*Histogram);
  }
}

void StackEntries::detach() {
  if (Entries)
    discard(Entries, NextStack - FirstStack);
}

} // namespace memprof::preload
