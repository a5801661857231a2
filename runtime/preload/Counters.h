// How one block changes the records of its stack.
#pragma once

#include "Profiler.h"
#include "Table.h"

#include <algorithm>

namespace memprof::preload {

using heaptable::CountersRecord;
using heaptable::HistogramRecord;

inline void resetCounters(CountersRecord &C, uint32_t Stack) {
  C = {.Head = C.Head, .Stack = Stack};
  C.MinSize = C.MinAccessCount = UINT64_MAX;
  C.MinAccessDensity = C.MinLifetimeAccessDensity = C.MinLifetime = UINT32_MAX;
  C.AllocCpuId = C.DeallocCpuId = UINT32_MAX;
}

template <typename T> void widenRange(T &Min, T &Max, uint64_t Value) {
  auto Clamped = static_cast<T>(std::min<uint64_t>(Value, static_cast<T>(-1)));
  Min = std::min(Min, Clamped);
  Max = std::max(Max, Clamped);
}

/// A new peak visits no record. Each record saves its share before its next
/// change instead, so a peak costs nothing for the stacks that stay idle.
inline void changeInUse(CountersRecord &C, int64_t Bytes, uint64_t Now,
                        uint64_t Peak) {
  if (C.PeakSeen != Peak) {
    C.AtPeak = C.InUse;
    std::atomic_signal_fence(std::memory_order_release);
    C.PeakSeen = Peak;
    std::atomic_signal_fence(std::memory_order_release);
  }
  C.InUse += Bytes;
  C.ByteTime -= Bytes * Now;
}

inline void countAllocation(CountersRecord &C, uint64_t Size, uint64_t Now) {
  widenRange(C.MinSize, C.MaxSize, Size);
  C.TotalSize += Size;
  C.Lifetime -= Now;
  ++C.Allocations;
}

/// What is known of a block when it is freed, or when its process ends.
struct Measurement {
  uint64_t Accesses;
  uint64_t Now;
  uint32_t Lifetime;
  uint32_t Cpu;
  /// A forked child adds only its accesses to a block of its parent's.
  bool IsInherited;
};

/// The formulas are those of the constructor and Merge() of LLVM's
/// MemInfoBlock.
inline void countMeasurement(CountersRecord &C, const BlockHeader &Block,
                             const Measurement &M) {
  uint64_t Density = M.Accesses ? M.Accesses * 100 / Block.Size : 0;
  uint64_t LifetimeDensity = Density * 1000;
  if (M.Lifetime > 1)
    LifetimeDensity /= M.Lifetime;
  C.TotalAccessCount += M.Accesses;
  C.TotalAccessDensity += Density;
  C.TotalLifetimeAccessDensity += LifetimeDensity;
  if (M.IsInherited)
    return;
  widenRange(C.MinAccessCount, C.MaxAccessCount, M.Accesses);
  widenRange(C.MinAccessDensity, C.MaxAccessDensity, Density);
  widenRange(C.MinLifetimeAccessDensity, C.MaxLifetimeAccessDensity,
             LifetimeDensity);
  widenRange(C.MinLifetime, C.MaxLifetime, M.Lifetime);
  C.NumMigratedCpu += Block.Cpu != M.Cpu;
  C.NumLifetimeOverlaps += Block.Time < C.DeallocTimestamp;
  C.NumSameAllocCpu += C.Measured && Block.Cpu == C.AllocCpuId;
  C.NumSameDeallocCpu += C.Measured && M.Cpu == C.DeallocCpuId;
  C.AllocTimestamp = Block.Time;
  C.DeallocTimestamp = M.Now;
  C.AllocCpuId = Block.Cpu;
  C.DeallocCpuId = M.Cpu;
  C.Lifetime += M.Now;
  ++C.Measured;
}

inline uint32_t *cellsOf(HistogramRecord &H) {
  return reinterpret_cast<uint32_t *>(&H + 1);
}

inline size_t capacityOf(const HistogramRecord *H) {
  return H ? (H->Head.Size - sizeof(*H)) / sizeof(uint32_t) : 0;
}

template <typename Cell>
void addCells(HistogramRecord &H, const Cell *From, size_t Count) {
  uint32_t *To = cellsOf(H);
  for (size_t I = 0; I < Count; ++I)
    if (From[I])
      To[I] = std::min<uint64_t>(uint64_t{To[I]} + From[I], UINT32_MAX);
  H.CellCount = std::max<size_t>(H.CellCount, Count);
}

inline void resetHistogram(HistogramRecord &H) {
  while (H.CellCount)
    cellsOf(H)[--H.CellCount] = 0;
}

} // namespace memprof::preload
