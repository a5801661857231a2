#include "ReportFlags.h"

#include "Render/Text/Top.h"

namespace memprof::detail {

static Expected<int> runTop(Arguments Args, Console &Diag) {
  InputFlags Profiles;
  FullViewFlags Load;
  ReportFlags Scope;
  TableFlags Layout;
  cl::opt<bool> Histograms(
      "histograms",
      cl::desc("Show access histograms whole, however many lines they take"),
      commandFlag());
  if (Error Failure = parseFlags(
          Args, "Rank allocation sites",
          "memprof-dump top memprof.profraw.1234 --preset=cold --stacks=1",
          Load.Run, Diag))
    return Failure;

  Expected<ReportOptions> Options = Scope.options();
  if (!Options)
    return Options.takeError();
  if (!Scope.Measure.getNumOccurrences())
    Options->Measure = metricOf(Scope.Only);
  Expected<LoadedReport> Loaded = loadReport(Profiles, Load, *Options, Diag);
  if (!Loaded)
    return Loaded.takeError();
  const Report &R = Loaded->R;
  if (Histograms && llvm::all_of(R.profile().Contexts, [](const Context &C) {
        return C.Histogram.empty();
      }))
    Diag.note("there are no histograms; for a raw profile to have them, "
              "compile with -mllvm -memprof-histogram");
  Ranking Ranked = rankRows(R, Layout.By, Layout.Rows);
  return statusOf(Layout.write(Diag, [&](Terminal &Out) {
    printTop(R, Ranked, {Layout.Stacks, Layout.Depth, Histograms}, Out);
    return Error::success();
  }));
}

static const Command TopCommand(30, "top", runTop, "top PROFILE...",
                                "Rank allocation sites");

} // namespace memprof::detail
