// Memory whose pages are handed to a pipe, instead of being copied into it.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace memprof::detail {

/// A pipe's reader cannot copy while its writer does, which halves their speed.
/// A chunk is filled meanwhile. It is never used twice, since the reader may
/// pass the pages on and have them read long after.
class PipeChunk {
public:
  /// One huge page: small ones would cost more in faults than is saved.
  static constexpr size_t Size = size_t{2} << 20;

  PipeChunk();
  PipeChunk(const PipeChunk &) = delete;
  ~PipeChunk();

  /// Returns the part of \p Text for which there was no room.
  llvm::StringRef append(llvm::StringRef Text);
  llvm::StringRef text() const { return {Begin, Used}; }
  /// Whether getting it took longer than it saves, as without huge pages, or
  /// where a virtual machine must ask its host for them.
  bool wasDear() const { return WasDear; }

private:
  void *Mapping;
  char *Begin;
  size_t Used = 0;
  bool WasDear;
};

} // namespace memprof::detail
