// The model as text, in llvm-profdata's two dialects, and raw dumps in ours.
#pragma once

#include "Profile/Classify.h"
#include "Raw/RawReader.h"
#include "Support/Diagnostics.h"
#include "Yaml/TextSplicer.h"

namespace memprof {

struct YamlOptions {
  /// Sort by name, and print nothing that varies from run to run.
  bool Stable = false;
  Thresholds Limits;
  unsigned Threads = 1;
};

/// Prints HeapProfileRecords if any input was indexed, else MemprofProfile.
void printYaml(const Profile &P, const YamlOptions &Options, PieceSink Sink,
               Diagnostics &Diag);

/// Prints one MemprofRaw document.
void printRawYaml(ArrayRef<RawDump> Dumps, PieceSink Sink);

} // namespace memprof
