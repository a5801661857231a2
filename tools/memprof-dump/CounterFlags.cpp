#include "CounterFlags.h"

#include "Patterns.h"

namespace memprof::detail {

CounterFlags::CounterFlags()
    : Sparse("sparse", cl::desc("Leave out the functions that never ran"),
             counterFlag()),
      NoFunction("no-function", cl::value_desc("REGEX"),
                 cl::desc("Leave out the functions that match"), counterFlag()),
      KeepVTableSymbols("keep-vtable-symbols",
                        cl::desc("Keep the names of vtables"), counterFlag()),
      PreviousVersion(
          "write-prev-version",
          cl::desc("Write counters in the older indexed format, version 11"),
          counterFlag()),
      MostTraces("temporal-profile-trace-reservoir-size",
                 cl::init(CounterOptions().MostTraces), cl::value_desc("N"),
                 cl::desc("Keep at most N temporal traces (100)"),
                 counterFlag()),
      LongestTrace("temporal-profile-max-trace-length",
                   cl::init(CounterOptions().LongestTrace), cl::value_desc("N"),
                   cl::desc("Keep N functions of each trace (10000)"),
                   counterFlag()),
      DebugInfo(
          "debug-info", cl::value_desc("FILE"),
          cl::desc(
              "Take the names of raw counters from this file's debug info"),
          counterFlag()),
      BinaryFile(
          "binary-file", cl::value_desc("FILE"),
          cl::desc(
              "Take the names of raw counters from this unstripped binary"),
          counterFlag()) {}

Expected<std::unique_ptr<CounterSum>>
CounterFlags::start(std::vector<std::string> Functions,
                    Diagnostics &Diag) const {
  if (!DebugInfo.empty() && !BinaryFile.empty())
    return fail("--debug-info cannot go with --binary-file");
  if (!NoFunction.empty())
    if (Error Err = checkPatternOf("--no-function", NoFunction, Diag))
      return Err;
  Diag.input(DebugInfo.empty() ? BinaryFile : DebugInfo);
  return CounterSum::create({Sparse, KeepVTableSymbols, PreviousVersion,
                             MostTraces, LongestTrace, std::move(Functions),
                             NoFunction, DebugInfo, BinaryFile});
}

} // namespace memprof::detail
