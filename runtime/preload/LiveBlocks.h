// The set of blocks that are in use. It has one byte for each address at which
// a block can start, so threads can change it without a lock.
#pragma once

#include "Profiler.h"

namespace memprof::preload {

class LiveBlocks {
public:
  bool init() {
    return (Regions = reserve<std::atomic<Region *>>(RegionCount));
  }

  /// Returns false if there is no memory.
  bool insert(uintptr_t Block, size_t Size) {
    // A large block can reach into regions in which no block starts.
    Region *First = nullptr;
    for (size_t I = (Block + Size - 1) / RegionSize + 1;
         I-- > Block / RegionSize;) {
      First = Regions[I].load(std::memory_order_acquire);
      if (!First && !(First = addRegion(I)))
        return false;
    }
    size_t Slot = slotOf(Block);
    First->IsLive[Slot] = true;
    if (!First->IsPageUsed[Slot / PageSize])
      First->IsPageUsed[Slot / PageSize] = true;
    return true;
  }

  /// Returns whether \p Block was in the set.
  bool erase(uintptr_t Block) {
    Region *In = Regions[Block / RegionSize % RegionCount].load(
        std::memory_order_acquire);
    if (!In || !In->IsLive[slotOf(Block)])
      return false;
    In->IsLive[slotOf(Block)] = false;
    return true;
  }

  template <typename Fn> void forEach(Fn Visit) const {
    for (const Region *Each = Newest; Each; Each = Each->Older)
      for (size_t Page = 0; Page < SlotCount / PageSize; ++Page)
        for (size_t I = 0; Each->IsPageUsed[Page] && I < PageSize; ++I)
          if (size_t Slot = Page * PageSize + I; Each->IsLive[Slot])
            Visit(Each->Start + Slot * BlockAlignment);
  }

  /// Zeroes the access counters of all blocks, without visiting each.
  void clearAccessCounters() const {
    for (const Region *Each = Newest; Each; Each = Each->Older)
      discard(cellOf(Each->Start), RegionSize / 8);
  }

private:
  static constexpr size_t RegionSize = size_t{64} << 20;
  static constexpr size_t RegionCount = (size_t{1} << 47) / RegionSize;
  static constexpr size_t SlotCount = RegionSize / BlockAlignment;

  struct Region {
    bool IsLive[SlotCount];
    bool IsPageUsed[SlotCount / PageSize];
    uintptr_t Start;
    Region *Older;
  };

  static size_t slotOf(uintptr_t Block) {
    return Block % RegionSize / BlockAlignment;
  }

  [[gnu::noinline]] Region *addRegion(size_t Index) {
    auto *New = reserve<Region>(1);
    if (!New)
      return nullptr;
    if (Region *Other = nullptr;
        !Regions[Index].compare_exchange_strong(Other, New)) {
      systemCall(SYS_munmap, New, sizeof(Region));
      return Other;
    }
    New->Start = Index * RegionSize;
    New->Older = Newest;
    while (!Newest.compare_exchange_weak(New->Older, New)) {
    }
    return New;
  }

  std::atomic<Region *> *Regions = nullptr;
  std::atomic<Region *> Newest = nullptr;
};

} // namespace memprof::preload
