#include "Profiler.h"

#include <cstdlib>
#include <iterator>
#include <utility>

namespace memprof::preload {

namespace {
/// Where a hook found the stack trace, and the trace's first address.
struct TracePosition {
  size_t Offset = 0;
  uintptr_t Leaf = 0;
};
} // namespace

static TracePosition LastProbe;
static TracePosition InRealloc;

static const StackTrace *traceAt(const uintptr_t *Word) {
  const auto *Trace = reinterpret_cast<const StackTrace *>(Word);
  return Trace->Data == Trace->ReturnAddresses ? Trace : nullptr;
}

// The runtime exports no way to look up a stack id, and it has no frame
// pointers to unwind by. But the trace lies a few small frames above the hook,
// and begins with a pointer into itself. To tell it from the remains of an
// older one, the function that it starts in must have a return address below
// it.
const StackTrace *findStackTrace(const uintptr_t *HookFrame) {
  constexpr size_t MaxWords = 256;
  constexpr uintptr_t MaxFunctionSize = 4096;
  for (size_t Offset = 0; Offset < MaxWords; ++Offset) {
    const StackTrace *Trace = traceAt(HookFrame + Offset);
    if (!Trace || Trace->Depth > std::size(Trace->ReturnAddresses))
      continue;
    if (!Trace->Depth)
      return nullptr;
    for (size_t Below = 1; Below < Offset; ++Below)
      if (HookFrame[Below] - Trace->ReturnAddresses[0] + MaxFunctionSize <
          2 * MaxFunctionSize)
        return Trace;
  }
  return nullptr;
}

// realloc(nullptr, Size) reaches the hook through fewer frames.
bool isMovingBlock(const uintptr_t *HookFrame) {
  const StackTrace *Trace = traceAt(HookFrame + InRealloc.Offset);
  return Trace && Trace->ReturnAddresses[0] == InRealloc.Leaf;
}

void noteProbe(const uintptr_t *HookFrame) {
  LastProbe = {};
  if (const StackTrace *Trace = findStackTrace(HookFrame))
    LastProbe = {(addressOf(Trace) - addressOf(HookFrame)) / sizeof(uintptr_t),
                 Trace->ReturnAddresses[0]};
}

static bool isAsExpected(const void *Block, size_t Size) {
  return Block && LastProbe.Leaf && addressOf(Block) % BlockAlignment == 0 &&
         headerOf(addressOf(Block)).Size == Size;
}

/// Whether a new block gets its last cell cleared. Without histograms it does
/// not, because the runtime clears only the low byte of the last counter.
static bool clearsLastCell() {
  constexpr size_t Size = 64;
  void *Block = malloc(Size);
  uint8_t *Cell = cellOf(addressOf(Block) + Size - 1);
  free(Block);
  *Cell = 1;
  // This returns the block that was just freed.
  free(malloc(Size));
  return !std::exchange(*Cell, 0);
}

/// The runtime of clang 19 does not export its flag.
static void findHistogramMask() {
  for (uintptr_t Mask : {UINTPTR_MAX, uintptr_t{UINT32_MAX}}) {
    HistogramMask = Mask;
    if ((!&HistogramFlag || HistogramFlag) && clearsLastCell())
      return;
  }
  HistogramMask = 0;
}

bool checkProfiler() {
  // Were the alignment less, one of two neighbours of this size would show it.
  void *First = malloc(9);
  bool IsKnown = isAsExpected(First, 9);
  void *Second = malloc(9);
  IsKnown = IsKnown && isAsExpected(Second, 9);
  void *Moved =
      realloc(Second, 1234); // NOLINT(bugprone-suspicious-realloc-usage)
  IsKnown = IsKnown && isAsExpected(Moved, 1234);
  InRealloc = LastProbe;
  free(First);
  free(Moved);
  if (IsKnown)
    findHistogramMask();
  return IsKnown;
}

} // namespace memprof::preload
