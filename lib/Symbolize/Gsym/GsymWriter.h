// Writing the symbols of a binary as GSYM.
#pragma once

#include "Dwarf/Binaries.h"

namespace memprof::detail {

struct GsymOptions {
  /// Write OUT-0x<first address> files of about this size, in place of OUT.
  std::optional<uint64_t> SegmentSize;
  /// Keep only the functions that hold one of these ascending addresses.
  std::optional<std::vector<uint64_t>> Addresses;
};

Error writeGsym(const ModuleFiles &Files, Binaries &Bins, StringRef Out,
                const GsymOptions &Options, Diagnostics &Diag);

} // namespace memprof::detail
