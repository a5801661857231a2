// The dumps of one file, summed process by process.
#pragma once

#include "Model/Accumulator.h"
#include "Model/Footprint.h"

namespace memprof::detail {

/// A process that dumps in mid-run has one length of run and one address layout
/// for all its dumps. A file may also hold several processes, one after
/// another.
class DumpSum {
public:
  explicit DumpSum(Accumulator &Whole) : Whole(Whole) {}

  void add(Profile Dump);
  /// Adds the last process to the whole.
  void finish();

private:
  Accumulator &Whole;
  std::optional<Accumulator> Process;
  std::optional<uint64_t> Layout;
  Period Run;
};

} // namespace memprof::detail
