// Releases the pages of a mapped file once they have been read.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace memprof::detail {

/// Drops the pages of \p Part from this process. It must lie in a mapped file,
/// from which the kernel reads it again if it is used later.
void releasePages(llvm::StringRef Part);

/// Releases what lies behind a reader that moves forwards through a large file,
/// which would otherwise end up resident as a whole.
class PageTrail {
public:
  /// Does nothing unless \p IsMapped.
  explicit PageTrail(bool IsMapped) : IsMapped(IsMapped) {}
  PageTrail(const PageTrail &) = delete;
  ~PageTrail() {
    if (IsMapped && Begin && End - Begin > Step / 8)
      releasePages({Begin, static_cast<size_t>(End - Begin)});
  }

  void reach(const char *Position) {
    if (!Begin)
      Begin = End = Position;
    End = std::max(End, Position);
    if (IsMapped && End - Begin > Step) {
      releasePages({Begin, static_cast<size_t>(End - Begin)});
      Begin = End;
    }
  }

private:
  static constexpr ptrdiff_t Step = 8 << 20;
  bool IsMapped;
  const char *Begin = nullptr;
  const char *End = nullptr;
};

} // namespace memprof::detail
