// Writing the symbols of a binary as GSYM.
#pragma once

#include "Symbolize/BinaryFinder.h"

namespace memprof {

struct GsymOptions {
  /// Write OUT-0x<first address> files of about this size, in place of OUT.
  std::optional<uint64_t> SegmentSize;
  /// Keep only the functions that hold one of these ascending addresses.
  std::optional<std::vector<uint64_t>> Addresses;
  /// Where split debug info may be.
  std::vector<std::string> Directories;
};

Error writeGsym(const ModuleFiles &Files, StringRef Out,
                const GsymOptions &Options, Diagnostics &Diag);

} // namespace memprof
