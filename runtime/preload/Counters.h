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
  if (Clamped < Min) [[unlikely]]
    Min = Clamped;
  if (Clamped > Max) [[unlikely]]
    Max = Clamped;
}

/// Adds \p Bytes to the bytes in use. When the heap reaches a new peak, no
/// record is updated. Instead, each record saves its share of the peak here,
/// before its next change. So a peak costs nothing for the stacks that stay
/// idle.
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

struct Densities {
  uint64_t PerByte;
  uint64_t PerByteAndSecond;
};

/// The formulas here and below are those of LLVM's MemInfoBlock.
inline Densities addAccesses(CountersRecord &C, uint64_t Accesses,
                             uint64_t Size, uint64_t Lifetime) {
  uint64_t Density = Accesses * 100 / Size;
  uint64_t LifetimeDensity = Density * 1000;
  if (Lifetime > 1)
    LifetimeDensity /= Lifetime;
  C.TotalAccessCount += Accesses;
  C.TotalAccessDensity += Density;
  C.TotalLifetimeAccessDensity += LifetimeDensity;
  return {Density, LifetimeDensity};
}

/// Counts a block that is freed, or whose process ends, at \p Now on \p Cpu.
[[gnu::always_inline]] inline void
countMeasurement(CountersRecord &C, const BlockHeader &Block, uint64_t Accesses,
                 uint64_t Now, uint32_t Cpu) {
  auto Lifetime = static_cast<uint32_t>(Now - Block.Time);
  C.NumMigratedCpu += Block.Cpu != Cpu;
  C.NumLifetimeOverlaps += Block.Time < C.DeallocTimestamp;
  C.NumSameAllocCpu += Block.Cpu == C.AllocCpuId;
  C.NumSameDeallocCpu += Cpu == C.DeallocCpuId;
  C.AllocTimestamp = Block.Time;
  C.DeallocTimestamp = Now;
  C.AllocCpuId = Block.Cpu;
  C.DeallocCpuId = Cpu;
  C.Lifetime += Now;
  ++C.Measured;
  Densities Density = addAccesses(C, Accesses, Block.Size, Lifetime);
  widenRange(C.MinLifetime, C.MaxLifetime, Lifetime);
  widenRange(C.MinAccessCount, C.MaxAccessCount, Accesses);
  widenRange(C.MinAccessDensity, C.MaxAccessDensity, Density.PerByte);
  widenRange(C.MinLifetimeAccessDensity, C.MaxLifetimeAccessDensity,
             Density.PerByteAndSecond);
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
