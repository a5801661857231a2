// An allocator that only counts the bytes with hint 0, which TCMalloc takes as
// cold. At exit, it writes their number to the file "arrived".
#include <cstdio>
#include <new>

enum class __hot_cold_t : unsigned char {}; // NOLINT: clang chooses the name.

static std::size_t ColdBytes;

static std::size_t count(std::size_t Size, __hot_cold_t Hint) {
  ColdBytes += Hint == __hot_cold_t{0} ? Size : 0;
  return Size;
}

#define DEFINE_NEW(NEW)                                                        \
  void *operator NEW(std::size_t Size, __hot_cold_t Hint) {                    \
    return operator NEW(count(Size, Hint));                                    \
  }                                                                            \
  void *operator NEW(std::size_t Size, const std::nothrow_t &Tag,              \
                     __hot_cold_t Hint) noexcept {                             \
    return operator NEW(count(Size, Hint), Tag);                               \
  }                                                                            \
  void *operator NEW(std::size_t Size, std::align_val_t Alignment,             \
                     __hot_cold_t Hint) {                                      \
    return operator NEW(count(Size, Hint), Alignment);                         \
  }
DEFINE_NEW(new)
DEFINE_NEW(new[])

[[gnu::destructor]] static void report() {
  if (std::FILE *Out = std::fopen("arrived", "w")) {
    std::fprintf(Out, "%zu\n", ColdBytes);
    std::fclose(Out);
  }
}
