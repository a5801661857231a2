#include "Support/LargeVector.h"

#include <sys/mman.h>

namespace memprof::detail {

void preferHugePages(void *Block, size_t Size) {
  constexpr size_t HugePage = size_t{2} << 20;
  // In a smaller block, the unused part of a huge page would be most of it.
  if (Size >= 4 * HugePage && std::align(HugePage, HugePage, Block, Size))
    madvise(Block, Size - Size % HugePage, MADV_HUGEPAGE);
}

} // namespace memprof::detail
