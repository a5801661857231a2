// Dumps to the model: stacks of (module, address), not yet symbolized.
#pragma once

#include "Raw/RawReader.h"

namespace memprof {

struct RawOptions {
  /// Whether PCs in no segment stay distinct. Under ASLR they differ from run
  /// to run, and would keep otherwise equal stacks from being summed.
  bool KeepUnmappedPCs = true;
  unsigned Threads = 1;
};

/// One context for each stack id that has a MIB, in order of first appearance.
Profile profileOf(const RawDump &Dump, const RawOptions &Options);

} // namespace memprof
