// The encoding in which a child process hands its results to its parent.
#pragma once

#include "Support/ByteReader.h"

#include <array>

namespace memprof::detail {

/// Builds a reply from 64-bit numbers and strings.
class ReplyWriter {
public:
  void number(uint64_t Value) {
    std::array<char, 8> Word;
    llvm::support::endian::write64le(Word.data(), Value);
    Bytes.append(Word.data(), Word.size());
  }
  void text(StringRef Text) {
    number(Text.size());
    Bytes += Text;
  }
  std::string take() { return std::move(Bytes); }

private:
  std::string Bytes;
};

/// Reads what a ReplyWriter wrote, in the same order. The reads are checked,
/// because a damaged file may have corrupted the child.
class ReplyReader {
public:
  explicit ReplyReader(StringRef Reply) : In(Reply) {}

  uint64_t number() { return In.read(What); }
  /// Reads the number of items that follow, which is safe to allocate for.
  uint64_t count() { return In.count(8, What); }
  /// The result points into the reply.
  StringRef text() { return In.bytes(number(), What); }
  bool atEnd() const { return !In.remaining(); }
  Error takeError() const { return In.takeError(); }

private:
  static constexpr const char *What = "the child process's reply";
  ByteReader In;
};

} // namespace memprof::detail
