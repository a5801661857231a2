#include "ReportFlags.h"

#include "Render/Export/Export.h"
#include "Render/Html/HtmlExport.h"
#include "Support/Text.h"

namespace memprof::detail {

namespace {
enum class ExportFormat : uint8_t { Json, Pprof, Folded, Html };
} // namespace

/// The profiled programs, by name.
static std::string defaultTitle(const Profile &P) {
  std::vector<std::string> Programs;
  for (const Module &M : P.Modules)
    if (M.IsMain && !llvm::is_contained(Programs, M.name()))
      Programs.push_back(M.name());
  return Programs.empty() ? "Heap profile"
                          : "Heap profile of " + listOf(Programs);
}

static Expected<int> runExport(Arguments Args, Console &Diag) {
  InputFlags Profiles;
  FullViewFlags Load;
  ReportFlags Scope;
  OutputFlag Output(/*Required=*/false);
  Choice<ExportFormat> Format(
      "format", cl::Required, cl::desc("What to write"),
      cl::values(
          clEnumValN(ExportFormat::Json, "json", "Every context and field"),
          clEnumValN(ExportFormat::Pprof, "pprof", "A profile for pprof"),
          clEnumValN(ExportFormat::Folded, "folded",
                     "Stacks for flamegraph.pl and speedscope"),
          clEnumValN(ExportFormat::Html, "html",
                     "A report in one file, for a browser")),
      commandFlag());
  cl::opt<std::string> Title("title", cl::value_desc("TEXT"),
                             cl::desc("The heading of an HTML report"),
                             commandFlag());
  if (Error Failure = parseFlags(
          Args, "Write a profile for a browser or for other tools",
          "memprof-dump export --format=html memprof.profraw.1234 -o heap.html",
          Load.Run, Diag))
    return Failure;

  Expected<ReportOptions> Options = Scope.options();
  if (!Options)
    return Options.takeError();
  Expected<LoadedReport> Loaded = loadReport(Profiles, Load, *Options, Diag);
  if (!Loaded)
    return Loaded.takeError();
  const Report &R = Loaded->R;
  if (Format == ExportFormat::Json)
    Output.Makes = Product::JsonExport;
  bool IsText = Format != ExportFormat::Pprof;
  return statusOf(Output.write(Diag, IsText, [&](OutputFile &Out) {
    switch (Format.getValue()) {
    case ExportFormat::Json:
      exportJson(R, Out);
      break;
    case ExportFormat::Pprof:
      exportPprof(R, Out, Diag);
      break;
    case ExportFormat::Folded:
      exportFolded(R, Out);
      break;
    case ExportFormat::Html:
      exportHtml(R, Title.empty() ? defaultTitle(R.profile()) : Title, Out);
      break;
    }
    return Error::success();
  }));
}

static const Command ExportCommand(80, "export", runExport,
                                   "export --format=F PROFILE...",
                                   "Write json, pprof, folded or html");

} // namespace memprof::detail
