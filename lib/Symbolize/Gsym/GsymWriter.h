// Writing the symbols of a binary as GSYM.
#pragma once

#include "Dwarf/Binaries.h"

#include "llvm/ADT/SmallString.h"

namespace memprof::detail {

struct GsymOptions {
  /// Write OUT-0x<first address> files of about this size, in place of OUT.
  std::optional<uint64_t> SegmentSize;
  /// Keep only the functions that hold one of these ascending addresses.
  std::optional<std::vector<uint64_t>> Addresses;
};

/// A GSYM file that has not been written yet.
struct EncodedSegment {
  std::string Path;
  llvm::SmallString<0> Bytes;
};

/// Returns the files that make up \p Out: one, unless segments are asked for.
Expected<std::vector<EncodedSegment>> encodeGsym(const ModuleFiles &Files,
                                                 Binaries &Bins, StringRef Out,
                                                 const GsymOptions &Options,
                                                 Diagnostics &Diag);

/// Replaces the set called \p Out, and removes the new files on failure.
Error writeGsym(ArrayRef<EncodedSegment> Segments, StringRef Out);

} // namespace memprof::detail
