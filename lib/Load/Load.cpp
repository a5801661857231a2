#include "Load/Load.h"

#include "Load/Coverage.h"
#include "Load/FunctionFilter.h"
#include "Load/ProfileFile.h"
#include "Profile/Accumulator.h"
#include "Profile/Sum.h"
#include "Support/Parallel.h"
#include "Support/Text.h"

namespace memprof {

namespace {
/// What a worker makes of one input, to be reported in the inputs' order.
struct Outcome : Diagnostics {
  void warning(const std::string &Message) override {
    Warnings.push_back(Message);
  }
  std::vector<std::string> Warnings;
  std::optional<Profile> Part;
  std::string Failure;
};

class Loader {
public:
  Loader(const LoadOptions &Options, Diagnostics &Diag)
      : Options(Options), Diag(Diag), Sum(Options.For != Purpose::Verbatim) {}

  Error prepare();
  /// The sum of the inputs, not yet symbolized.
  Expected<Profile> readInputs(const std::vector<uint64_t> *Wanted);
  Error symbolize(Profile &P);

  ModuleSymbols &symbols() { return *Symbols; }
  size_t inputsRead() const { return Accepted; }

private:
  Error accept(const Input &Source, Outcome &Result);
  /// Skips a bad input, or passes its failure on.
  Error tolerate(Error Failure);

  const LoadOptions &Options;
  Diagnostics &Diag;
  std::vector<Input> Files;
  std::unique_ptr<ModuleSymbols> Symbols;
  Accumulator Sum;
  size_t Accepted = 0;
  size_t Skipped = 0;
  std::vector<std::string> NotProfiles;
  /// Each distinct set of modules: the first raw input that had it, and how
  /// many.
  std::map<std::vector<ModuleKey>, std::pair<std::string, size_t>> Programs;
};
} // namespace

Error Loader::prepare() {
  if (Options.For != Purpose::Report && !Options.Search.GsymFiles.empty())
    return fail("GSYM has no columns and no function start lines, which clang "
                "matches frames by, so it serves only top, diff and export; "
                "name the binary or its debug file with --profiled-binary");
  if (Options.Inputs.empty())
    return fail("no input profile was given");
  if (Error Failure = expandDirectories(Options.Inputs).moveInto(Files))
    return Failure;
  SearchOptions Search = Options.Search;
  if (Options.SearchNearby)
    Search.NearbyDirectories = nearbyDirectories(Files);
  return ModuleSymbols::create(Search, Options.CustomSymbolizer,
                               Options.Threads, Diag)
      .moveInto(Symbols);
}

static Error readInput(const Input &Source, const ReadOptions &Options,
                       Outcome &Result) {
  Expected<ProfileFile> File = ProfileFile::open(Source.Path);
  if (!File)
    return File.takeError();
  if (Source.Optional && !File->meantAsProfile())
    return Error::success();
  Expected<Profile> Part = File->read(Options, Result);
  if (!Part)
    return Part.takeError();
  applyWeight(*Part, Source.Weight);
  Result.Part = std::move(*Part);
  return Error::success();
}

Error Loader::accept(const Input &Source, Outcome &Result) {
  FileDiagnostics OfFile(Source.Path, Diag);
  for (const std::string &Warning : Result.Warnings)
    OfFile.warning(Warning);
  if (!Result.Failure.empty())
    return fail("{0}", Result.Failure);
  if (!Result.Part) {
    NotProfiles.push_back(Source.Path);
    return Error::success();
  }

  Profile &Part = *Result.Part;
  if (!Part.Modules.empty() ||
      std::ranges::count(Part.Locations, Origin::Address, &Location::From)) {
    if (Error Failure = Symbols->locate(Part))
      return inFile(displayName(Source.Path), std::move(Failure));
    std::vector<ModuleKey> Keys;
    for (const Module &M : Part.Modules)
      Keys.push_back(M.Key);
    ++Programs.try_emplace(Keys, displayName(Source.Path), 0)
          .first->second.second;
  }
  Sum.add(std::move(Part));
  ++Accepted;
  return Error::success();
}

Error Loader::tolerate(Error Failure) {
  if (Options.OnFailure == FailureMode::Any)
    return Failure;
  if (Failure) {
    ++Skipped;
    Diag.warning("skipped " + llvm::toString(std::move(Failure)));
  }
  return Error::success();
}

Expected<Profile> Loader::readInputs(const std::vector<uint64_t> *Wanted) {
  bool AsFound = Options.For == Purpose::Verbatim ||
                 (Options.For == Purpose::Show && Files.size() == 1);
  ReadOptions Read{
      {.KeepUnmappedPCs = AsFound || Options.For == Purpose::Report,
       .Threads = std::max<unsigned>(1, Options.Threads / Files.size())},
      Wanted};

  std::vector<std::unique_ptr<Outcome>> Outcomes(Files.size());
  std::string Fatal;
  Diag.progress("reading", 0, Files.size());
  pipeline(
      Options.Threads, Files.size(),
      [&](size_t I) {
        Outcome &Result = *(Outcomes[I] = std::make_unique<Outcome>());
        Result.Failure = llvm::toString(readInput(Files[I], Read, Result));
      },
      [&](size_t I) {
        std::unique_ptr<Outcome> Result = std::move(Outcomes[I]);
        Fatal = llvm::toString(tolerate(accept(Files[I], *Result)));
        Diag.progress("reading", I + 1, Files.size());
        return Fatal.empty();
      });
  if (!Fatal.empty())
    return fail("{0}", Fatal);

  if (!Accepted && !Skipped)
    return fail("found no profile among {0}", listOf(NotProfiles));
  if (!Accepted && Options.OnFailure == FailureMode::All)
    return fail("none of the inputs could be read");
  if (!NotProfiles.empty())
    Diag.note(
        formatStr("passed over {0} that a directory holds besides profiles: "
                  "{1}",
                  countOf(NotProfiles.size(), "file"), listOf(NotProfiles)));
  return Sum.take();
}

Error Loader::symbolize(Profile &P) {
  Expected<Findings> Found = Symbols->symbolize(P);
  if (!Found)
    return Found.takeError();
  markAllocators(P, *Found);
  Coverage Covered(P, *Found);
  if (!P.Modules.empty())
    Diag.detail(Covered.describe(*Symbols));
  // Beside an indexed input, a binary may be there for its names.
  bool NamesMatter = Options.WantNames || !Options.RemappingFile.empty();
  if (!P.HasIndexedInput || (!Programs.empty() && !NamesMatter))
    Symbols->warnOfUnusedFiles();

  if (Options.For == Purpose::Report) {
    Covered.reportProblems(/*LosesFrames=*/false, Diag);
    applyFullView(P, *Found);
    return Error::success();
  }
  size_t Usable = Accepted;
  for (const auto &[Modules, Runs] : Programs)
    if (Error Failure = Covered.requireDebugInfo(Modules)) {
      Usable -= Runs.second;
      if (Error Fatal = tolerate(inFile(Runs.first, std::move(Failure))))
        return Fatal;
    }
  if (!Usable && Options.OnFailure == FailureMode::All)
    return fail("none of the inputs could be read");
  Covered.reportProblems(/*LosesFrames=*/true, Diag);
  reportLosses(applyCompilerView(P, *Found, Options.Threads), Diag);
  return Error::success();
}

Expected<Profile> loadProfile(const LoadOptions &Options, Diagnostics &Diag) {
  Loader Stages(Options, Diag);
  if (Error Failure = Stages.prepare())
    return Failure;
  auto Filter =
      FunctionFilter::create(Options, Stages.symbols().finder(), Diag);
  if (!Filter)
    return Filter.takeError();
  Expected<Profile> P = Stages.readInputs(Filter->wanted());
  if (!P)
    return P;
  if (Error Failure = Stages.symbolize(*P))
    return Failure;
  if (P->HasEstimatedDensities)
    Diag.note("raw version 1 has no access densities, so they are estimated "
              "from each context's totals");
  if (Error Failure = Filter->apply(*P))
    return Failure;

  if (Options.For == Purpose::Verbatim ||
      (Options.For == Purpose::Show && Stages.inputsRead() <= 1))
    return P;
  Diag.progress("summing", 0, 0);
  if (Options.For == Purpose::Merge)
    maskLineOffsets(*P);
  sumEqualContexts(*P,
                   Options.For == Purpose::Report ? FrameEquality::Source
                                                  : FrameEquality::Compiler,
                   Options.Threads);
  return P;
}

Expected<std::vector<uint64_t>> loadAddresses(const LoadOptions &Options,
                                              Diagnostics &Diag) {
  Loader Stages(Options, Diag);
  if (Error Failure = Stages.prepare())
    return Failure;
  Expected<Profile> P = Stages.readInputs(nullptr);
  if (!P)
    return P.takeError();
  if (P->Modules.empty())
    return fail("{0}: expected a raw profile, as only that has addresses",
                displayName(Options.Inputs.front().Path));
  ModuleSymbols &Symbols = Stages.symbols();
  return Symbols.addressesIn(*P, *Symbols.finder().named().front());
}

} // namespace memprof
