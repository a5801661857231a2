// Memory whose pages are handed to a pipe, instead of being copied into it.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace memprof::detail {

/// With write(), a pipe's reader and writer copy under one lock, so they take
/// turns. With vmsplice(), the writer fills a chunk while the reader copies the
/// one before. That takes a third off the time of the benchmark's json-show.
///
/// A chunk is never used twice, since the reader may pass its pages on to be
/// read much later.
class PipeChunk {
public:
  /// A chunk is one huge page. The faults of small pages would undo the gain.
  static constexpr size_t Size = size_t{2} << 20;

  PipeChunk();
  PipeChunk(const PipeChunk &) = delete;
  ~PipeChunk();

  /// Returns the part of \p Text for which there was no room.
  llvm::StringRef append(llvm::StringRef Text);
  llvm::StringRef text() const { return {Begin, Used}; }

private:
  void *Mapping;
  char *Begin;
  size_t Used = 0;
};

} // namespace memprof::detail
