#include "ReportFlags.h"

#include "Render/Text/Top.h"

namespace memprof::detail {

static Expected<int> runTop(Arguments Args, Console &Diag) {
  InputFlags Profiles;
  FullViewFlags Load;
  ReportFlags Scope;
  TableFlags Layout;
  Choice<Preset> Only(
      "preset", cl::desc("Rank only the contexts that are"),
      cl::values(clEnumValN(Preset::Cold, "cold", "Cold by clang's thresholds"),
                 clEnumValN(Preset::NeverAccessed, "never-accessed",
                            "Neither read nor written"),
                 clEnumValN(Preset::ShortLived, "short-lived",
                            "Freed within 1 ms on average; ranked by count"),
                 clEnumValN(Preset::Tiny, "tiny",
                            "At most 64 bytes on average; ranked by count")),
      commandFlag());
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
    Options->Measure = metricOf(Only);
  Expected<LoadedReport> Loaded = loadReport(Profiles, Load, *Options, Diag);
  if (!Loaded)
    return Loaded.takeError();
  const Report &R = Loaded->R;
  if (Histograms && llvm::all_of(R.profile().Contexts, [](const Context &C) {
        return C.Histogram.empty();
      }))
    Diag.note("there are no histograms; for a raw profile to have them, "
              "compile with -mllvm -memprof-histogram");
  return statusOf(Layout.write(Diag, [&](Terminal &Out) {
    return printTop(
        R,
        {Layout.By, Only, Layout.Rows, Layout.Stacks, Layout.Depth, Histograms},
        Out);
  }));
}

static const Command TopCommand(30, "top", runTop, "top PROFILE...",
                                "Rank allocation sites");

} // namespace memprof::detail
