#include "Load/Fold.h"

#include "Formats/Counters/CounterText.h"
#include "Formats/ProfileFile.h"
#include "Load/DebugInfoCheck.h"
#include "Load/UnfinishedForks.h"
#include "Support/Parallel.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace memprof::detail {

namespace {
/// What a worker thread read from one input. It is kept, with its warnings,
/// until it can be reported in the order of the inputs.
struct ReadResult : Diagnostics {
  void warning(const Message &Text) override { Warnings.push_back(Text); }

  std::vector<Message> Warnings;
  Message Err;
  FileKind Kind = FileKind::Other;
  bool IsUnwritten = false;
  std::optional<Profile> Part;
  CounterSum::FilePtr Counters;
};

class InputSummer {
public:
  InputSummer(const FoldOptions &Options, const UnfinishedForks &Forks,
              ModuleSymbols &Symbols, unsigned Threads, Diagnostics &Diag)
      : Options(Options), Forks(Forks), Symbols(Symbols), Threads(Threads),
        Diag(Diag), Policy(Options.OnFailure, Diag),
        Checked(Options.Sums, Options.RequireDebugInfo ? &Symbols : nullptr,
                Policy) {}

  Error addAll(ArrayRef<Input> Files);
  Error finish(Folded &Result);

private:
  std::vector<ReadResult> readBatch(ArrayRef<Input> Batch,
                                    unsigned Share) const;
  Error read(const Input &Source, const ProfileFile &File,
             CounterSum::FilePtr Counters, unsigned Share,
             ReadResult &Result) const;
  Error add(const Input &Source, ReadResult &Read);

  const FoldOptions &Options;
  const UnfinishedForks &Forks;
  ModuleSymbols &Symbols;
  unsigned Threads;
  Diagnostics &Diag;
  FailurePolicy Policy;
  DebugInfoCheck Checked;
  std::optional<Accumulator> Exports;
  /// A JSON export in a directory of profiles was probably made from them, and
  /// reading it would count them twice. So it is read last, and only if its
  /// directory has no other profile.
  std::vector<Input> ExportsFound;
  std::set<StringRef> DirectoriesWithProfiles;
};
} // namespace

Error InputSummer::read(const Input &Source, const ProfileFile &File,
                        CounterSum::FilePtr Counters, unsigned Share,
                        ReadResult &Result) const {
  Result.Kind = File.kind();
  // The PGO runtime creates its file at the start, and fills it at the exit.
  Result.IsUnwritten =
      Options.Counters && File.isEmpty() &&
      llvm::sys::path::filename(Source.Path).contains("profraw");
  if (Result.IsUnwritten)
    return Error::success();
  if (Source.Optional && isBareCounterText(File.counters()))
    return Error::success();
  if (Options.Counters && !File.counters().empty()) {
    if (Error Err = Options.Counters
                        ->read(File.name(), File.counters(),
                               std::move(Counters), Result)
                        .moveInto(Result.Counters))
      return Err;
    if (Result.Kind == FileKind::Counters)
      return Error::success();
  }
  if (Source.Optional && !File.meantAsProfile() &&
      !hasHeapTableName(Source.Path))
    return Error::success();
  if (Result.Kind == FileKind::Json && !Options.AcceptExports)
    return fail("{0}: expected a raw, indexed or YAML profile, found a JSON "
                "export, which serves only the reports",
                File.name());
  if (Error Err =
          File.read({Share, Options.Wanted, Options.HintFieldsOnly}, Result)
              .moveInto(Result.Part))
    return Err;
  Forks.markInherited(Source.Path, *Result.Part);
  applyWeight(*Result.Part, Source.Weight);
  return Error::success();
}

std::vector<ReadResult> InputSummer::readBatch(ArrayRef<Input> Batch,
                                               unsigned Share) const {
  std::vector<ReadResult> Results(Batch.size());
  std::vector<std::optional<ProfileFile>> Files(Batch.size());
  std::vector<StringRef> CounterBytes(Batch.size());
  for (size_t I = 0; I < Batch.size(); ++I) {
    Results[I].Err =
        messageOf(ProfileFile::open(Batch[I].Path).moveInto(Files[I]));
    if (Files[I])
      CounterBytes[I] = Files[I]->counters();
  }
  std::vector<CounterSum::FilePtr> Counters(Batch.size());
  if (Options.Counters)
    Counters = Options.Counters->readAhead(CounterBytes);
  for (size_t I = 0; I < Batch.size(); ++I)
    if (Files[I])
      Results[I].Err = messageOf(
          read(Batch[I], *Files[I], std::move(Counters[I]), Share, Results[I]));
  return Results;
}

/// Groups neighbouring small files, since handing one to a thread and to a
/// child process takes longer than reading it. A large file or a pipe is alone.
static std::vector<ArrayRef<Input>> batchesOf(ArrayRef<Input> Files) {
  constexpr size_t MaxFiles = 64;
  constexpr uint64_t MaxBytes = 128 << 10;
  std::vector<ArrayRef<Input>> Batches;
  uint64_t Bytes = 0;
  for (const Input &Each : Files) {
    llvm::sys::fs::file_status Status;
    bool IsRegular = !llvm::sys::fs::status(Each.Path, Status) &&
                     llvm::sys::fs::is_regular_file(Status);
    uint64_t Size = IsRegular ? Status.getSize() : MaxBytes;
    Bytes += Size;
    if (Batches.empty() || Batches.back().size() == MaxFiles ||
        Bytes >= MaxBytes) {
      Batches.emplace_back(Each);
      Bytes = Size;
    } else {
      Batches.back() = {Batches.back().begin(), &Each + 1};
    }
  }
  return Batches;
}

static bool hasAddresses(const Profile &P) {
  return !P.Modules.empty() ||
         std::ranges::count(P.Locations, Origin::Address, &Location::From);
}

Error InputSummer::add(const Input &Source, ReadResult &Read) {
  StringRef Name = displayName(Source.Path);
  FileDiagnostics OfFile(Source.Path, Diag);
  for (const Message &Warning : Read.Warnings)
    OfFile.warning(Warning);
  if (Read.Part || Read.Counters || Read.IsUnwritten || !Read.Err.empty())
    Diag.input(Source.Path);
  if (Read.IsUnwritten) {
    Policy.skip(
        fail("{0}: the file is empty, probably because its process was killed",
             Name));
    return Error::success();
  }
  if (Source.Optional && (Read.Part || !Read.Err.empty()))
    DirectoriesWithProfiles.insert(llvm::sys::path::parent_path(Source.Path));
  if (!Read.Err.empty())
    return Policy.tolerate(failWith(Read.Err));

  // Counters share a file only with an indexed profile, which nothing below
  // can reject.
  if (Read.Counters)
    if (Error Err =
            Options.Counters->add(*Read.Counters, Source.Weight, OfFile))
      return Policy.tolerate(inFile(Name, std::move(Err)));
  if (!Read.Part) {
    if (Read.Counters)
      Policy.accept();
    else if (Read.Kind == FileKind::Json && Options.AcceptExports)
      ExportsFound.push_back({Source.Path, Source.Weight});
    else
      Policy.ignore(Source.Path, Read.Kind);
    return Error::success();
  }
  if (Read.Kind == FileKind::Json) {
    (Exports ? *Exports : Exports.emplace(Summing::EqualStacks))
        .add(std::move(*Read.Part));
    Policy.accept();
    return Error::success();
  }
  if (hasAddresses(*Read.Part))
    if (Error Err = Symbols.bind(*Read.Part, Name))
      return Policy.tolerate(inFile(Name, std::move(Err)));
  return Checked.offer(Name, std::move(*Read.Part));
}

Error InputSummer::addAll(ArrayRef<Input> Files) {
  std::vector<ArrayRef<Input>> Batches = batchesOf(Files);
  std::vector<std::vector<ReadResult>> Results(Batches.size());
  Message Fatal;
  size_t Done = 0;
  Diag.progress("reading", 0, Files.size());
  pipeline(
      Threads, Batches.size(),
      [&](size_t I) {
        Results[I] = readBatch(Batches[I],
                               std::max<unsigned>(1, Threads / Batches.size()));
      },
      [&](size_t I) {
        std::vector<ReadResult> Read = std::move(Results[I]);
        for (size_t J = 0; J < Read.size() && Fatal.empty(); ++J) {
          Fatal = messageOf(add(Batches[I][J], Read[J]));
          Diag.progress("reading", ++Done, Files.size());
        }
        return Fatal.empty();
      });
  return Fatal.empty() ? Error::success() : failWith(Fatal);
}

Error InputSummer::finish(Folded &Result) {
  std::vector<Input> Alone;
  for (Input &Export : ExportsFound)
    if (DirectoriesWithProfiles.contains(
            llvm::sys::path::parent_path(Export.Path)))
      Policy.ignore(Export.Path, FileKind::Json);
    else
      Alone.push_back(std::move(Export));
  if (Error Err = addAll(Alone))
    return Err;
  if (Exports)
    Result.Exported = Exports->take();
  if (Error Err = Checked.finish().moveInto(Result.Sum))
    return Err;
  return Policy.finish();
}

Expected<Folded> fold(ArrayRef<Input> Inputs, Binaries &Bins,
                      const FoldOptions &Options, Diagnostics &Diag) {
  if (Inputs.empty())
    return fail("no input profile was given");
  std::vector<Input> Files;
  if (Error Err = expandDirectories(Inputs, Diag).moveInto(Files))
    return Err;
  Files = chooseProcessFiles(std::move(Files), Options.Preferred, Diag);
  if (Options.SearchNearby)
    Bins.finder().setNearbyDirectories(nearbyDirectories(Files));
  Folded Result;
  if (Error Err = ModuleSymbols::create(Bins, Options.Symbols, Diag)
                      .moveInto(Result.Symbols))
    return Err;
  UnfinishedForks Forks(Files);
  InputSummer Sum(Options, Forks, *Result.Symbols, Bins.threads(), Diag);
  if (Error Err = Sum.addAll(Files))
    return Err;
  if (Error Err = Sum.finish(Result))
    return Err;
  return Result;
}

} // namespace memprof::detail
