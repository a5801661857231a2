#include "ReportFlags.h"

#include "Report/Diff.h"
#include "Report/GrowthLimit.h"
#include "Report/Matching.h"
#include "Support/InputFile.h"

namespace memprof {

static constexpr int GateExceeded = 2;

namespace {
/// One of the two profiles. Its messages say which.
class Side : public Diagnostics {
public:
  Side(StringRef Path, Console &Diag) : Path(Path), Diag(Diag) {}

  void note(const std::string &Message) override { Diag.note(about(Message)); }
  void warning(const std::string &Message) override {
    Diag.warning(about(Message));
  }
  void unusedFile(const std::string &Message) override {
    UnusedFiles.push_back(Message);
  }
  void detail(const std::string &Message) override { Diag.detail(Message); }
  void progress(const char *Stage, uint64_t Done, uint64_t Total) override {
    Diag.progress(Stage, Done, Total);
  }

  Error load(const LoadFlags &Load) {
    return loadProfile(Load.options(Purpose::Report, {{Path}}), *this)
        .moveInto(Loaded);
  }
  Expected<Report> takeReport(const ReportOptions &Options) {
    Expected<Report> R = Report::create(std::move(Loaded), Options, *this);
    if (!R)
      return inFile(displayName(Path), R.takeError());
    return R;
  }

  bool hasRecords() const {
    return std::ranges::count(Loaded.Locations, Origin::Record,
                              &Location::From);
  }

  Profile Loaded;
  /// Warnings held back, for a binary of the other build is not a mistake.
  std::vector<std::string> UnusedFiles;

private:
  std::string about(const std::string &Message) const {
    std::string Prefix = formatStr("{0}: ", displayName(Path));
    return Message.starts_with(Prefix) ? Message : Prefix + Message;
  }

  std::string Path;
  Console &Diag;
};
} // namespace

Expected<int> runDiff(Arguments Args, Console &Diag) {
  cl::list<std::string> Paths(cl::Positional, cl::desc("OLD NEW"),
                              commandFlag());
  LoadFlags Load;
  ReportFlags Scope;
  TableFlags Layout;
  cl::opt<std::string> FailAbove(
      "fail-above", cl::value_desc("LIMIT"),
      cl::desc("Exit with 2 if the metric's total grew by more than LIMIT: 5%, "
               "4096, 2MiB"),
      commandFlag());
  if (Error Failure = parseFlags(
          Args, "Compare two profiles, which may be of two builds",
          "memprof-dump diff old.memprofraw new.memprofraw --fail-above=5%",
          Load.Run, Diag))
    return Failure;
  if (Paths.size() != 2)
    return fail("expected two profiles, OLD and NEW, found {0}; a directory "
                "stands for the sum of the profiles in it",
                Paths.size());
  if (Paths[0] == "-" && Paths[1] == "-")
    return fail("only one of OLD and NEW can be standard input");

  ReportOptions Options = Scope.options();
  Metric Measure = Options.Measure;
  std::optional<GrowthLimit> Limit;
  if (FailAbove.getNumOccurrences())
    if (Error Failure =
            GrowthLimit::parse(FailAbove,
                               fieldsOf(Measure).contains(Field::TotalSize))
                .moveInto(Limit))
      return inFile("--fail-above", std::move(Failure));

  Side Before(Paths[0], Diag);
  Side After(Paths[1], Diag);
  for (Side *Each : {&Before, &After})
    if (Error Failure = Each->load(Load))
      return Failure;
  for (const std::string &Message : Before.UnusedFiles)
    if (llvm::is_contained(After.UnusedFiles, Message))
      Diag.warning(Message);
  if (Before.hasRecords() != After.hasRecords())
    Diag.warning(
        formatStr("{0} is an indexed or YAML profile, which lacks the contexts "
                  "and frames that clang cannot match; for like figures, "
                  "compare it with what 'merge' makes of the other",
                  displayName(Paths[After.hasRecords()])));
  shareNames(Before.Loaded, After.Loaded);
  Expected<Report> Old = Before.takeReport(Options);
  if (!Old)
    return Old.takeError();
  Expected<Report> New = After.takeReport(Options);
  if (!New)
    return New.takeError();

  if (Error Failure = Layout.write(Diag, [&](Terminal &Out) {
        printDiff(*Old, *New,
                  {Layout.By, Layout.Rows, Layout.Stacks, Layout.Depth}, Out);
        return Error::success();
      }))
    return Failure;
  uint64_t From = Old->kept()[Measure];
  uint64_t To = New->kept()[Measure];
  if (!Limit || !Limit->isExceeded(From, To))
    return 0;
  Diag.error(formatStr("{0} changed by {1}, which is above --fail-above={2}",
                       nameOf(Measure), describeChange(Measure, From, To),
                       FailAbove.getValue()));
  return GateExceeded;
}

} // namespace memprof
