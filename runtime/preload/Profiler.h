// All that this library knows about LLVM's MemProf runtime: its exported
// symbols, the header of a block, the access counters, and where the stack of
// an allocation lies. The last three are private to the runtime, so
// checkProfiler() tries them before anything relies on them.
#pragma once

#include "System.h"

namespace memprof::preload {

using AllocateHook = void(const void *Block, size_t Size);
using FreeHook = void(const void *Block);

// These are null in a process that has no runtime, or that hides its symbols.
#define IMPORT(Symbol)                                                         \
  __asm__(Symbol) __attribute__((weak, visibility("default")))
void initProfiler() IMPORT("__memprof_init");
int installHooks(AllocateHook *, FreeHook *)
    IMPORT("__sanitizer_install_malloc_and_free_hooks");
void setReportPath(const char *) IMPORT("__sanitizer_set_report_path");
void setReportDescriptor(long) IMPORT("__sanitizer_set_report_fd");
void setDeathCallback(void (*)()) IMPORT("__sanitizer_set_death_callback");
extern uintptr_t ShadowBase IMPORT("__memprof_shadow_memory_dynamic_address");
extern bool HistogramFlag IMPORT("__memprof_histogram");
#undef IMPORT

/// Every block is aligned to this, and has a header of this size before it. So
/// no 64-byte line holds bytes of two blocks, and no access counter is shared.
inline constexpr size_t BlockAlignment = 32;

struct BlockHeader {
  uint32_t StackId;
  uint32_t Cpu;
  uint32_t RuntimeTime;
  uint32_t IsPadded;
  uint64_t Size;
  // The runtime reserves the last 8 bytes for a type, and never uses them. This
  // library keeps its own number for the stack and its own time there.
  uint32_t StackNumber;
  uint32_t Time;
};
static_assert(sizeof(BlockHeader) == BlockAlignment);

inline BlockHeader &headerOf(uintptr_t Block) {
  return *pointerTo<BlockHeader>(Block - sizeof(BlockHeader));
}

/// The bits of an address that select its histogram cell, or 0 if the program
/// has no histograms. The runtime of clang 19 uses only the low 32.
inline uintptr_t HistogramMask;

/// With histograms, an 8-bit cell counts the accesses to each 8 bytes. Without
/// them, a 64-bit counter counts those to each 64 bytes.
inline bool hasHistograms() { return HistogramMask; }

inline uint8_t *cellOf(uintptr_t Address) {
  return pointerTo<uint8_t>(ShadowBase + (Address & HistogramMask) / 8);
}

inline uint64_t *counterOf(uintptr_t Address) {
  return pointerTo<uint64_t>(ShadowBase) + Address / 64;
}

/// The runtime clears the counters of a new block, but not all of the last two.
inline void clearLastCounters(uintptr_t Block, size_t Size) {
  uintptr_t Last = Block + Size - 1;
  if (hasHistograms()) {
    *cellOf(Last) = 0;
    *cellOf(Size > 8 ? Last - 8 : Block) = 0;
  } else {
    *counterOf(Last) = 0;
    *counterOf(Size > 64 ? Last - 64 : Block) = 0;
  }
}

/// Unlike the runtime, this does not count the line after the block's end.
inline uint64_t countAccesses(uintptr_t Block, size_t Size) {
  auto Sum = [](const auto *First, const auto *Last) {
    uint64_t Total = 0;
    for (; First <= Last; ++First)
      Total += *First;
    return Total;
  };
  uintptr_t Last = Block + Size - 1;
  if (hasHistograms())
    return Sum(cellOf(Block), cellOf(Last));
  // For small blocks, a loop of varying length would mostly be mispredicted.
  constexpr size_t FewLines = 6;
  const uint64_t *First = counterOf(Block);
  size_t Lines = counterOf(Last) + 1 - First;
  if (Lines > FewLines)
    return Sum(First, counterOf(Last));
  uint64_t Total = First[0];
#pragma GCC unroll 8
  for (size_t I = 1; I < FewLines; ++I)
    Total += First[I] & -static_cast<uint64_t>(I < Lines);
  return Total;
}

/// The runtime's BufferedStackTrace, a local variable of its malloc.
struct StackTrace {
  const uintptr_t *Data; ///< Points to ReturnAddresses.
  uint32_t Depth;
  uint32_t Tag;
  uintptr_t ReturnAddresses[255];
  uintptr_t TopFrame;
};

/// The stack of the allocation whose hook has the frame \p HookFrame, or null.
const StackTrace *findStackTrace(const uintptr_t *HookFrame);

/// Whether the hook was called by a realloc that will now free the old block.
bool isMovingBlock(const uintptr_t *HookFrame);

/// Allocates a few blocks, and returns whether the runtime treats them as this
/// file expects. Meanwhile the allocation hook must call noteProbe().
bool checkProfiler();
void noteProbe(const uintptr_t *HookFrame);

} // namespace memprof::preload
