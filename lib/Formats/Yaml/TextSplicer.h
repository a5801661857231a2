// Streaming text that is mostly repeats of a few long pieces.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <charconv>

namespace memprof::detail {

/// Takes pieces of output in order, and returns false if it wants no more.
using PieceSink = llvm::function_ref<bool(llvm::ArrayRef<llvm::StringRef>)>;

inline constexpr size_t MaxDigits = 20;

/// A dump can be 400 times the size of its profile, nearly all of it frames.
/// Those are formatted once and then passed to the sink by reference.
class TextSplicer {
public:
  explicit TextSplicer(PieceSink Sink) : Sink(Sink) {}

  /// \p Text must stay where it is until the next flush().
  void paste(llvm::StringRef Text) {
    if (Text.size() < WorthAPiece) {
      *this << Text;
      return;
    }
    seal();
    Pieces.push_back(Text);
    if (Pieces.size() >= 1024)
      flush();
  }

  TextSplicer &operator<<(llvm::StringRef Text) {
    while (!Text.empty()) {
      llvm::StringRef Part = Text.take_front(Capacity);
      emplace(Part.size(),
              [&](char *At) { return std::ranges::copy(Part, At).out; });
      Text = Text.drop_front(Part.size());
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

  /// False once the sink has had enough.
  bool wanted() const { return Wanted; }

private:
  static constexpr size_t Capacity = 1 << 18;
  /// The kernel takes longer over a short piece than copying it here does.
  static constexpr size_t WorthAPiece = 1024;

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
