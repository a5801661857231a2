// A vector for arrays that can run to hundreds of megabytes.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace memprof::detail {

/// Asks for huge pages behind a large block. With small ones, page faults and
/// TLB misses make a context cost more the more contexts there are.
void preferHugePages(void *Block, size_t Size);

template <typename T> struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <typename U> LargeAllocator(const LargeAllocator<U> &) {}
  bool operator==(const LargeAllocator &) const = default;

  T *allocate(size_t Count) {
    T *Block = std::allocator<T>().allocate(Count);
    preferHugePages(static_cast<void *>(Block), Count * sizeof(T));
    return Block;
  }
  void deallocate(T *Block, size_t Count) {
    std::allocator<T>().deallocate(Block, Count);
  }
};

/// Leaves new elements uninitialized, so that the threads that fill an array
/// share the cost of its first touch.
template <typename T> struct UntouchedAllocator : LargeAllocator<T> {
  using LargeAllocator<T>::LargeAllocator;
  template <typename U> void construct(U *Element) {
    ::new (static_cast<void *>(Element)) U;
  }
};

template <typename T> using LargeVector = std::vector<T, LargeAllocator<T>>;

} // namespace memprof::detail
