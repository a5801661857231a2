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
    Region *In = regionOf(Block);
    if (!In || Block % RegionSize + Size > RegionSize) [[unlikely]]
      In = addRegions(Block, Size);
    if (!In) [[unlikely]]
      return false;
    size_t Slot = slotOf(Block);
    if (!In->IsPageUsed[Slot / PageSize]) [[unlikely]]
      In->IsPageUsed[Slot / PageSize] = true;
    In->IsLive[Slot] = true;
    return true;
  }

  void erase(uintptr_t Block) {
    if (Region *In = regionOf(Block))
      In->IsLive[slotOf(Block)] = false;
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
      if (hasHistograms())
        discard(cellOf(Each->Start), RegionSize / 8);
      else
        discard(counterOf(Each->Start), RegionSize / 64);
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

  Region *regionOf(uintptr_t Address) const {
    return Regions[Address / RegionSize % RegionCount].load(
        std::memory_order_acquire);
  }

  /// Adds every region that the block reaches into, and returns the first.
  [[gnu::noinline]] Region *addRegions(uintptr_t Block, size_t Size) {
    for (size_t I = Block / RegionSize; I <= (Block + Size - 1) / RegionSize;
         ++I)
      if (!Regions[I] && !addRegion(I))
        return nullptr;
    return regionOf(Block);
  }

  Region *addRegion(size_t Index) {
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
