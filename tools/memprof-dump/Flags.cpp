#include "Flags.h"

#include "Support/InputFile.h"
#include "Support/Parallel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

namespace memprof {

namespace {
struct Headings {
  cl::OptionCategory Command{"Command options"};
  cl::OptionCategory Inputs{"Input options"};
  cl::OptionCategory Symbols{"Symbol options"};
  cl::OptionCategory Classes{"Threshold options"};
};

/// Names a one-letter flag. Named directly, it could be grouped with others,
/// and an unknown --foo would be answered as a misuse of -f.
struct Letter {
  StringRef Name;
  void apply(cl::Option &Flag) const { Flag.ArgStr = Name; }
};
} // namespace

static Headings &headings() {
  static Headings All;
  return All;
}

cl::cat commandFlag() { return {headings().Command}; }
static cl::cat inputFlag() { return {headings().Inputs}; }
static cl::cat symbolFlag() { return {headings().Symbols}; }
static cl::cat thresholdFlag() { return {headings().Classes}; }

static std::vector<std::string> valuesOf(const cl::list<std::string> &Flag) {
  return {Flag.begin(), Flag.end()};
}

OutputFlag::OutputFlag(bool Required)
    : Path("output", cl::value_desc("FILE"), cl::init("-"),
           Required ? cl::Required : cl::Optional,
           cl::desc(Required ? "The file to write"
                             : "Write to FILE, not to standard output"),
           commandFlag()),
      Short(Letter{"o"}, cl::aliasopt(Path), cl::desc("Short for --output"),
            cl::NotHidden) {}

Error OutputFlag::write(Console &Diag, bool IsText,
                        llvm::function_ref<Error(OutputFile &)> Write) const {
  return writeFile(Path, [&](OutputFile &Out) {
    if (Out.is_displayed() && !IsText)
      return fail("the output is binary, and would go to a terminal; name a "
                  "file with -o");
    if (Out.is_displayed())
      Diag.stopProgress();
    return Write(Out);
  });
}

RunFlags::RunFlags()
    : Threads("num-threads", cl::value_desc("N"),
              cl::desc("Threads to use (default: all cores); never changes the "
                       "output"),
              commandFlag()),
      ThreadsShort(Letter{"j"}, cl::aliasopt(Threads), cl::Prefix,
                   cl::desc("Short for --num-threads"), cl::NotHidden),
      Quiet("quiet", cl::desc("No notes and no progress"), commandFlag()),
      Verbose("verbose",
              cl::desc("Say which file served each module, and how well"),
              commandFlag()) {}

unsigned RunFlags::threads() const { return threadCount(Threads); }

DebugFileFlags::DebugFileFlags()
    : BinaryPaths("binary-path", cl::value_desc("DIR"),
                  cl::desc("Search DIR recursively by build id (also "
                           "MEMPROF_BINARY_PATH)"),
                  symbolFlag()),
      DebugDirectories("debug-file-directory", cl::value_desc("DIR"),
                       cl::desc("Where separate debug files are (default: "
                                "/usr/lib/debug)"),
                       symbolFlag()),
      UseDebuginfod("debuginfod",
                    cl::desc("Ask the servers in DEBUGINFOD_URLS"),
                    symbolFlag()) {}

SearchOptions DebugFileFlags::options() const {
  SearchOptions Search{.BinaryPaths = valuesOf(BinaryPaths),
                       .DebugDirectories = valuesOf(DebugDirectories),
                       .UseDebuginfod = UseDebuginfod};
  for (StringRef Variable : {"MEMPROF_BINARY_PATH", "PERFETTO_BINARY_PATH"}) {
    std::string Value = llvm::sys::Process::GetEnv(Variable).value_or("");
    for (StringRef Directory : llvm::split(Value, ':'))
      if (!Directory.empty())
        Search.BinaryPaths.push_back(Directory.str());
  }
  return Search;
}

LoadFlags::LoadFlags()
    : Binaries("profiled-binary", cl::value_desc("FILE"),
               cl::desc("An executable, shared library or debug file"),
               symbolFlag()),
      BinariesShort(Letter{"b"}, cl::aliasopt(Binaries),
                    cl::desc("Short for --profiled-binary"), cl::NotHidden),
      GsymFiles("gsym", cl::value_desc("FILE"),
                cl::desc("A GSYM file or the prefix of its segments, for top, "
                         "diff and export"),
                symbolFlag()),
      OnFailure(
          "failure-mode", cl::desc("When bad inputs fail the run"),
          cl::values(
              clEnumValN(FailureMode::Any, "any", "If any is bad (default)"),
              clEnumValN(FailureMode::All, "all", "If all are bad"),
              clEnumValN(FailureMode::Warn, "warn",
                         "Never: skip them, with a warning")),
          inputFlag()),
      Functions("function", cl::value_desc("NAME"),
                cl::desc("Only the record of this linkage name or 0x GUID"),
                inputFlag()),
      FunctionsFrom("functions-from", cl::value_desc("FILE"),
                    cl::desc("Only the functions of an object file, binary or "
                             "list of names"),
                    inputFlag()),
      RemappingFile("remapping-file", cl::value_desc("FILE"),
                    cl::desc("Rules that say which names are equivalent"),
                    inputFlag()),
      RemappingFileShort(Letter{"r"}, cl::aliasopt(RemappingFile),
                         cl::desc("Short for --remapping-file"),
                         cl::NotHidden) {}

LoadOptions LoadFlags::options(Purpose For, std::vector<Input> Inputs) const {
  LoadOptions Options{.Inputs = std::move(Inputs),
                      .For = For,
                      .OnFailure = OnFailure,
                      .Threads = Run.threads(),
                      .Search = DebugFiles.options(),
                      .Functions = valuesOf(Functions),
                      .FunctionsFrom = valuesOf(FunctionsFrom),
                      .RemappingFile = RemappingFile};
  Options.Search.Binaries = valuesOf(Binaries);
  Options.Search.GsymFiles = valuesOf(GsymFiles);
  // These say where the binaries are. The other flags, and the environment,
  // only add places to look.
  Options.SearchNearby =
      Binaries.empty() && DebugFiles.BinaryPaths.empty() && GsymFiles.empty();
  return Options;
}

InputFlags::InputFlags()
    : Paths(cl::Positional, cl::desc("PROFILE..."), inputFlag()),
      Lists("input-files", cl::value_desc("LIST"),
            cl::desc("A file with one PATH or WEIGHT,PATH to a line"),
            inputFlag()),
      ListsShort(Letter{"f"}, cl::aliasopt(Lists),
                 cl::desc("Short for --input-files"), cl::NotHidden),
      Weighted("weighted-input", cl::value_desc("N,PATH"),
               cl::desc("Count PATH N times"), inputFlag()) {}

Expected<std::vector<Input>> InputFlags::inputs() const {
  std::vector<Input> Inputs;
  for (const std::string &Path : Paths)
    Inputs.push_back({Path});
  for (const std::string &Text : Weighted)
    if (Error Failure =
            parseWeightedInput(Text).moveInto(Inputs.emplace_back()))
      return inFile("--weighted-input", std::move(Failure));
  for (const std::string &Path : Lists) {
    Expected<FileBytes> List = readFile(Path);
    if (!List)
      return List.takeError();
    Expected<std::vector<Input>> Listed = parseInputList(**List);
    if (!Listed)
      return Listed.takeError();
    llvm::append_range(Inputs, *Listed);
  }
  if (Inputs.empty() && !Lists.empty())
    return fail("{0}: the list names no input", displayName(Lists.front()));
  if (Inputs.empty())
    return fail("no input profile was given; see --help");
  return Inputs;
}

ThresholdFlags::ThresholdFlags()
    : ColdDensity("memprof-lifetime-access-density-cold-threshold",
                  cl::init(Thresholds().ColdDensity), cl::value_desc("D"),
                  cl::desc("Cold below D accesses per byte and second (0.05)"),
                  thresholdFlag()),
      ColdLifetime("memprof-ave-lifetime-cold-threshold",
                   cl::init(Thresholds().ColdLifetime), cl::value_desc("S"),
                   cl::desc("Cold from a mean lifetime of S seconds (200)"),
                   thresholdFlag()),
      HotDensity("memprof-min-ave-lifetime-access-density-hot-threshold",
                 cl::init(Thresholds().HotDensity), cl::value_desc("D"),
                 cl::desc("Hot above D accesses per byte and second (1000)"),
                 thresholdFlag()),
      UseHotHints("memprof-use-hot-hints", cl::desc("Tell hot from notcold"),
                  thresholdFlag()) {}

Thresholds ThresholdFlags::limits() const {
  return {ColdDensity, ColdLifetime, HotDensity, UseHotHints};
}

IgnoredFlags::IgnoredFlags(std::initializer_list<StringRef> Names) {
  for (StringRef Name : Names)
    Switches.emplace_back(Name, cl::ReallyHidden, commandFlag());
}

Error parseFlags(Arguments Args, StringRef Overview, StringRef Example,
                 const RunFlags &Run, Console &Diag) {
  Headings &H = headings();
  cl::HideUnrelatedOptions({&H.Command, &H.Inputs, &H.Symbols, &H.Classes});
  std::string Footer = formatStr("\nEXAMPLE:\n  {0}\n", Example);
  cl::extrahelp Help(Footer);

  std::string Messages;
  llvm::raw_string_ostream OS(Messages);
  if (!cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                   Overview, &OS))
    return fail("{0}",
                Messages.empty()
                    ? formatStr("bad command line; see '{0} --help'", Args[0])
                    : StringRef(Messages).rtrim().str());
  Diag.configure(Run.Quiet, Run.Verbose);
  return Error::success();
}

} // namespace memprof
