// Streaming text that is mostly repeats of a few long pieces.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <charconv>
#include <cstring>
#include <memory>
#include <vector>

namespace memprof::detail {

/// Takes pieces of output in order, and returns false if it wants no more.
using PieceSink = llvm::function_ref<bool(llvm::ArrayRef<llvm::StringRef>)>;

inline constexpr size_t MaxDigits = 20;

/// A dump can be 400 times the size of its profile, nearly all of it frames.
/// Those are formatted once and then passed to the sink by reference.
class TextSplicer {
public:
  explicit TextSplicer(PieceSink Sink) : Sink(Sink) {}

  /// How far paste() may read past the end of its text.
  static constexpr size_t Overrun = 64;

  /// \p Text must stay where it is until the next flush().
  void paste(llvm::StringRef Text) {
    if (Text.size() >= WorthAPiece) {
      seal();
      Pieces.push_back(Text);
      if (Pieces.size() >= 1023)
        flush();
      return;
    }
    // A memcpy of a fixed size is inlined, so it is faster than one of the
    // exact length.
    emplace(WorthAPiece + Overrun, [&](char *At) {
      for (size_t Done = 0; Done < Text.size(); Done += Overrun)
        std::memcpy(At + Done, Text.data() + Done, Overrun);
      return At + Text.size();
    });
  }

  TextSplicer &operator<<(llvm::StringRef Text) {
    if (Text.size() > Capacity) {
      seal();
      Pieces.push_back(Text);
      flush();
    } else if (!Text.empty()) {
      emplace(Text.size(), [&](char *At) {
        std::memcpy(At, Text.data(), Text.size());
        return At + Text.size();
      });
    }
    return *this;
  }

  TextSplicer &operator<<(uint64_t Number) {
    emplace(MaxDigits, [&](char *At) {
      return std::to_chars(At, At + MaxDigits, Number).ptr;
    });
    return *this;
  }

  /// Lets \p Write fill in at most \p Room bytes; it returns where it ended.
  template <typename Fn> void emplace(size_t Room, Fn Write) {
    if (Capacity - Used < Room)
      flush();
    Used = Write(&Buffer[Used]) - Buffer.get();
  }

  void flush() {
    seal();
    Wanted = Wanted && Sink(Pieces);
    Pieces.clear();
    Used = Sealed = 0;
  }

  /// Returns false once the sink wants no more text.
  bool wanted() const { return Wanted; }

private:
  static constexpr size_t Capacity = 1 << 18;
  /// A shorter text is copied into the buffer, which costs less than passing it
  /// to the kernel as a separate piece.
  static constexpr size_t WorthAPiece = 256;

  void seal() {
    if (Used > Sealed)
      Pieces.emplace_back(&Buffer[Sealed], Used - Sealed);
    Sealed = Used;
  }

  PieceSink Sink;
  std::vector<llvm::StringRef> Pieces;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): left untouched until needed.
  std::unique_ptr<char[]> Buffer =
      std::make_unique_for_overwrite<char[]>(Capacity);
  size_t Used = 0;
  size_t Sealed = 0;
  bool Wanted = true;
};

} // namespace memprof::detail
