#include "Load/Fold.h"

#include "Formats/ProfileFile.h"
#include "Load/Admission.h"
#include "Support/Parallel.h"

namespace memprof::detail {

namespace {
/// What a worker makes of one input, to be reported in the inputs' order.
struct Outcome : Diagnostics {
  void warning(const Message &Text) override { Warnings.push_back(Text); }

  std::vector<Message> Warnings;
  Message Failure;
  std::optional<Profile> Part;
};
} // namespace

static Error readInput(const Input &Source, const ReadOptions &Options,
                       Outcome &Result) {
  Expected<ProfileFile> File = ProfileFile::open(Source.Path);
  if (!File)
    return File.takeError();
  if (Source.Optional && !File->meantAsProfile())
    return Error::success();
  if (Error Failure = File->read(Options, Result).moveInto(Result.Part))
    return Failure;
  applyWeight(*Result.Part, Source.Weight);
  return Error::success();
}

static bool hasAddresses(const Profile &P) {
  return !P.Modules.empty() ||
         std::ranges::count(P.Locations, Origin::Address, &Location::From);
}

Expected<Folded> fold(ArrayRef<Input> Inputs, Binaries &Bins,
                      const FoldOptions &Options, Diagnostics &Diag) {
  if (Inputs.empty())
    return fail("no input profile was given");
  std::vector<Input> Files;
  if (Error Failure = expandDirectories(Inputs).moveInto(Files))
    return Failure;
  if (Options.SearchNearby)
    Bins.finder().setNearbyDirectories(nearbyDirectories(Files));
  Folded Result;
  if (Error Failure = ModuleSymbols::create(Bins, Options.Symbols, Diag)
                          .moveInto(Result.Symbols))
    return Failure;

  FailurePolicy Policy(Options.OnFailure, Diag);
  Admission Gate(Options.Sums,
                 Options.RequireDebugInfo ? Result.Symbols.get() : nullptr,
                 Policy);
  auto Take = [&](const Input &Source, Outcome &Read) -> Error {
    FileDiagnostics OfFile(Source.Path, Diag);
    for (const Message &Warning : Read.Warnings)
      OfFile.warning(Warning);
    if (!Read.Failure.empty())
      return Policy.tolerate(failWith(Read.Failure));
    if (!Read.Part) {
      Policy.passOver(Source.Path);
      return Error::success();
    }
    StringRef Name = displayName(Source.Path);
    if (hasAddresses(*Read.Part))
      if (Error Failure = Result.Symbols->bind(*Read.Part))
        return Policy.tolerate(inFile(Name, std::move(Failure)));
    return Gate.offer(Name, std::move(*Read.Part));
  };

  ReadOptions Read{std::max<unsigned>(1, Bins.threads() / Files.size()),
                   Options.Wanted};
  std::vector<std::unique_ptr<Outcome>> Outcomes(Files.size());
  Message Fatal;
  Diag.progress("reading", 0, Files.size());
  pipeline(
      Bins.threads(), Files.size(),
      [&](size_t I) {
        Outcome &Made = *(Outcomes[I] = std::make_unique<Outcome>());
        Made.Failure = messageOf(readInput(Files[I], Read, Made));
      },
      [&](size_t I) {
        Fatal = messageOf(Take(Files[I], *std::exchange(Outcomes[I], {})));
        Diag.progress("reading", I + 1, Files.size());
        return Fatal.empty();
      });
  if (!Fatal.empty())
    return failWith(Fatal);
  if (Error Failure = Gate.finish().moveInto(Result.Sum))
    return Failure;
  if (Error Failure = Policy.finish())
    return Failure;
  return Result;
}

} // namespace memprof::detail
