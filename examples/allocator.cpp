// A small allocator that takes clang's hints. Cold blocks go to a region of
// their own, so that the others lie close together on few pages. It never
// reuses that region; a real program would link TCMalloc, or use
// `flags use --allocator=jemalloc`.
#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>

// The name is part of the ABI. From 0, the coldest, to 255: clang passes 0 or 1
// for cold, 128 for notcold and 254 for hot.
enum class __hot_cold_t : uint8_t {}; // NOLINT: the compiler names it

namespace {
using Hint = __hot_cold_t;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

constexpr align_val_t Usual{alignof(std::max_align_t)};
constexpr Hint NotCold{128};

// Pages that are never touched cost nothing.
char ColdRegion[size_t{256} << 20];
std::atomic<size_t> ColdEnd, ColdBlocks, ColdBytes;

void *allocate(size_t Size, align_val_t Wanted, Hint Heat) noexcept {
  auto Alignment = static_cast<size_t>(std::max(Wanted, Usual));
  if (Heat < NotCold && Size < sizeof(ColdRegion)) {
    size_t Start = ColdEnd.fetch_add(Size + Alignment);
    if (Start + Size + Alignment <= sizeof(ColdRegion)) {
      ++ColdBlocks;
      ColdBytes += Size;
      char *Block = ColdRegion + Start;
      return Block + -reinterpret_cast<uintptr_t>(Block) % Alignment;
    }
  }
  void *Block = nullptr;
  return posix_memalign(&Block, Alignment, Size ? Size : 1) ? nullptr : Block;
}

void release(void *Block) noexcept {
  uintptr_t Offset = reinterpret_cast<uintptr_t>(Block) -
                     reinterpret_cast<uintptr_t>(ColdRegion);
  if (Offset >= sizeof(ColdRegion))
    std::free(Block);
}

void *orThrow(void *Block) { return Block ? Block : throw std::bad_alloc(); }

[[gnu::destructor]] void report() {
  std::fprintf(stderr, "%zu cold blocks, %zu bytes\n", ColdBlocks.load(),
               ColdBytes.load());
}
} // namespace

// The eight forms that clang may call with a hint.
#define DEFINE_HINTED(NEW)                                                     \
  void *operator NEW(size_t Size, Hint Heat) {                                 \
    return orThrow(allocate(Size, Usual, Heat));                               \
  }                                                                            \
  void *operator NEW(size_t Size, align_val_t Alignment, Hint Heat) {          \
    return orThrow(allocate(Size, Alignment, Heat));                           \
  }                                                                            \
  void *operator NEW(size_t Size, const nothrow_t &, Hint Heat) noexcept {     \
    return allocate(Size, Usual, Heat);                                        \
  }                                                                            \
  void *operator NEW(size_t Size, align_val_t Alignment, const nothrow_t &,    \
                     Hint Heat) noexcept {                                     \
    return allocate(Size, Alignment, Heat);                                    \
  }
DEFINE_HINTED(new)
DEFINE_HINTED(new[])

// The standard library's other forms call these.
void *operator new(size_t Size) { return operator new(Size, NotCold); }
void *operator new(size_t Size, align_val_t Alignment) {
  return operator new(Size, Alignment, NotCold);
}
void operator delete(void *Block) noexcept { release(Block); }
void operator delete(void *Block, align_val_t) noexcept { release(Block); }
