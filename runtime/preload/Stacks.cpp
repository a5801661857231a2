#include "Stacks.h"

#include "Profiler.h"

#include <algorithm>

namespace memprof::preload {

using heaptable::RecordKind;
using heaptable::SegmentRecord;
using heaptable::StackRecord;

static constexpr size_t MaxSegments = 1 << 20;

static const StackRecord **Stacks;
static std::atomic<uint32_t> *StackOfRuntimeId;
static const SegmentRecord **Segments;
static size_t SegmentCount;

bool reserveStacks() {
  Stacks = reserve<const StackRecord *>(MaxStacks);
  StackOfRuntimeId = reserve<std::atomic<uint32_t>>(MaxStacks);
  Segments = reserve<const SegmentRecord *>(MaxSegments);
  return Stacks && StackOfRuntimeId && Segments;
}

void restartStacks() {
  discard(StackOfRuntimeId, MaxStacks);
  FirstStack = NextStack;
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

bool ensureTable() {
  if (TableFile.header())
    return true;
  TableLock Guard;
  if (!TableFile.header() && !HasStopped && createTable(ProcessOrigin::Fork))
    for (size_t I = 0; I < SegmentCount && !HasStopped; ++I)
      appendSegment(*Segments[I], Segments[I] + 1);
  return !HasStopped;
}

void addSegment(const SegmentRecord &Segment, const char *Path) {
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

/// Returns 0 unless the table has a stack with \p RuntimeId.
static uint32_t findStack(uint32_t RuntimeId) {
  return RuntimeId < MaxStacks ? StackOfRuntimeId[RuntimeId].load() : 0;
}

/// Returns the number of the stack with \p RuntimeId. If it is new, \p FillPCs
/// writes its \p Depth PCs. Returns 0 if the table has no room.
template <typename Fn>
static uint32_t addStack(uint32_t RuntimeId, uint32_t Depth, Fn FillPCs) {
  if (!ensureTable())
    return 0;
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

uint32_t numberCurrentStack(uint32_t RuntimeId, const uintptr_t *HookFrame) {
  if (uint32_t Known = findStack(RuntimeId)) [[likely]]
    return Known;
  return addCurrentStack(RuntimeId, HookFrame);
}

uint32_t numberInheritedStack(uint32_t Number) {
  const StackRecord *Old = Stacks[Number];
  if (uint32_t Known = findStack(Old->RuntimeId))
    return Known;
  return addStack(Old->RuntimeId, Old->Depth, [&](uint64_t *PCs) {
    copyBytes(PCs, Old + 1, Old->Depth * sizeof(uint64_t));
  });
}

} // namespace memprof::preload
