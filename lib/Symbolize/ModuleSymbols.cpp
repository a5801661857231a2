#include "Symbolize/ModuleSymbols.h"

#include "Support/Text.h"
#include "Symbolize/DwarfSymbolizer.h"
#include "Symbolize/SymbolTable.h"

#include "llvm/ADT/StringMap.h"

namespace memprof {

Expected<std::unique_ptr<ModuleSymbols>>
ModuleSymbols::create(const SearchOptions &Options, Symbolizer *Custom,
                      unsigned Threads, Diagnostics &Diag) {
  std::unique_ptr<ModuleSymbols> Self(new ModuleSymbols(Custom, Threads, Diag));
  if (Error Failure =
          BinaryFinder::create(Options, Threads, Diag).moveInto(Self->Finder))
    return Failure;
  for (const std::string &Path : Options.GsymFiles) {
    Expected<GsymSet> Set = GsymSet::create(Path);
    if (!Set)
      return Set.takeError();
    Self->Gsyms.push_back(std::move(*Set));
  }
  return Self;
}

static Table<ModuleId, std::vector<LocationId>>
locationsByModule(const Profile &P) {
  Table<ModuleId, std::vector<LocationId>> ByModule(P.Modules.size());
  for (LocationId Id : P.Locations.ids())
    if (P.Locations[Id].Module != None<ModuleId>)
      ByModule[P.Locations[Id].Module].push_back(Id);
  return ByModule;
}

static std::vector<uint64_t> addressesOf(const Profile &P,
                                         ArrayRef<LocationId> Locations,
                                         uint64_t Shift = 0) {
  std::vector<uint64_t> Addresses;
  for (LocationId Id : Locations)
    Addresses.push_back(P.Locations[Id].Address + Shift);
  std::ranges::sort(Addresses);
  Addresses.erase(llvm::unique(Addresses), Addresses.end());
  return Addresses;
}

Error ModuleSymbols::search(const Module &Wanted, ArrayRef<uint64_t> Addresses,
                            Sources &Out) {
  const ModuleKey &Key = Wanted.Key;
  Out.Searched = !Addresses.empty();
  Out.Custom = Custom && !Key.BuildId.empty() && Custom->knows(Key.BuildId);
  if (Out.Custom)
    return Error::success();
  // A library that no stack enters is worth no download, but may be named.
  Out.Files = Finder->find(Wanted, Addresses, Out.Searched || Wanted.IsMain);

  // File offsets mean nothing to a GSYM without the binary's segments.
  if (Key.FileOffsets && !Out.Files.Binary)
    return Error::success();
  StringRef BuildId =
      Out.Files.Binary ? Out.Files.Binary->BuildId : Key.BuildId;
  if ((BuildId.empty() && !Wanted.IsMain) || (!Out.Searched && !Wanted.IsMain))
    return Error::success();
  for (GsymSet &Set : Gsyms) {
    auto Uuid =
        Set.uuid(Out.Searched ? Addresses.front() + Out.Files.Shift : 0);
    if (!Uuid)
      return Uuid.takeError();
    if (!Out.Gsym && *Uuid == uuidOf(BuildId))
      Out.Gsym = &Set;
  }
  return Error::success();
}

Error ModuleSymbols::noMatch(const Profile &Input) {
  std::vector<std::string> Wanted;
  for (const Module &M : Input.Modules)
    if (!M.Key.BuildId.empty() || M.IsMain)
      Wanted.push_back(
          (M.Key.BuildId.empty()
               ? formatStr("no build id but {0:x} bytes of code",
                           M.Key.Shape[0].End - M.Key.Shape[0].Begin)
               : M.Key.BuildId) +
          (M.IsMain ? " (the program)" : ""));
  std::string Found = Finder->describeSearch();
  for (GsymSet &Set : Gsyms)
    Found +=
        formatStr("\nGSYM: UUID {0} ({1})",
                  llvm::expectedToOptional(Set.uuid(0)).value_or("unknown"),
                  printable(Set.path()));
  return fail("no binary matches this profile; name the one that wrote it with "
              "--profiled-binary, or its directory with --binary-path\n"
              "build ids wanted: {0}\n{1}",
              Wanted.empty() ? "none, as it has no segments"
                             : listOf(Wanted, 20),
              Found);
}

Error ModuleSymbols::locate(const Profile &Input) {
  Table<ModuleId, std::vector<LocationId>> ByModule = locationsByModule(Input);
  std::map<ElfFile *, std::vector<Sources *>> Twins;
  for (ModuleId Id : Input.Modules.ids()) {
    const Module &M = Input.Modules[Id];
    auto [It, IsNew] = Known.try_emplace(M.Key);
    Sources &Found = It->second;
    if (IsNew || (!Found.Searched && !ByModule[Id].empty()))
      if (Error Failure = search(M, addressesOf(Input, ByModule[Id]), Found))
        return Failure;
    if (M.Key.Twin && !M.IsMain && Found.Files.Binary)
      Twins[Found.Files.Binary.get()].push_back(&Found);
  }
  // One file is not two libraries of a process.
  for (const auto &[File, Claims] : Twins)
    if (Claims.size() > 1) {
      Finder->warnOfAmbiguity(File->Path, /*AmongTwins=*/true);
      for (Sources *Claim : Claims)
        *Claim = {.Searched = true};
    }

  bool Matched = false;
  for (ModuleId Id : Input.Modules.ids()) {
    const Module &M = Input.Modules[Id];
    // Any small library has the shape of some mapping that no stack enters.
    Matched |= hasSources(M) &&
               (!M.Key.BuildId.empty() || M.IsMain || !ByModule[Id].empty());
  }
  return Matched ? Error::success() : noMatch(Input);
}

Error ModuleSymbols::resolve(const Module &Wanted, const Sources &From,
                             Batch &Work) {
  Work.Answers.resize(Work.Addresses.size());
  if (From.Custom) {
    auto Chains = Custom->symbolize(Wanted.Key.BuildId, Work.Addresses);
    if (Chains.size() != Work.Addresses.size())
      return fail(
          "the symbolizer gave {0} answers for the {1} addresses of {2}",
          Chains.size(), Work.Addresses.size(), Wanted.Key.BuildId);
    for (size_t I = 0; I < Chains.size(); ++I)
      if (!Chains[I].empty() && !Chains[I].front().Function.empty())
        Work.Answers[I] = {std::move(Chains[I]), Origin::Dwarf, Gap::None};
    return Error::success();
  }

  const ElfFile *Debug = From.Files.Debug.get();
  if (Debug && Debug->HasDwarf)
    resolveWithDwarf(*Debug, {From.Files.Binary->Path, Debug->Path},
                     Finder->splitDirectories(), Threads, Work);
  if (From.Gsym)
    if (Error Failure = From.Gsym->resolve(Work))
      return Failure;
  if (Debug)
    resolveWithSymbolTable(Debug->HasSymbolTable ? *Debug : *From.Files.Binary,
                           Work);
  return Error::success();
}

namespace {
/// Enters answers into the model.
class FrameMaker {
public:
  explicit FrameMaker(Profile &P) : P(P) {}

  Finding apply(LocationId Id, const Answer &A) {
    if (!A.named())
      return {A.Why};
    Chain.clear();
    for (const SourceFrame &Source : A.Frames)
      Chain.push_back(
          {functionOf(Source.Function, P.Locations[Id].Module),
           A.From == Origin::Dwarf ? Source.Line - Source.FunctionLine : 0,
           Source.Column, &Source != &A.Frames.back(),
           P.internFile(Source.File), Source.Line});
    P.setFrames(Id, Chain);
    P.Locations[Id].From = A.From;

    Finding Result{A.Why, roleOf(A.Frames.back())};
    if (A.From == Origin::Dwarf ? isAllocatorFile(A.Frames.front().File)
                                : Result.Is != Role::Program)
      Result.Why = Gap::Runtime;
    return Result;
  }

private:
  FunctionId functionOf(StringRef Name, ModuleId Home) {
    // LLVM's name for an outer frame that has none.
    auto [It, IsNew] = Functions.try_emplace(Name.empty() ? "<invalid>" : Name);
    if (IsNew) {
      It->second = P.internFunction(It->first());
      if (P.Functions[It->second].Home == None<ModuleId>)
        P.Functions[It->second].Home = Home;
    }
    return It->second;
  }

  Profile &P;
  llvm::StringMap<FunctionId> Functions; ///< Saves an MD5 for each frame.
  std::vector<Frame> Chain;
};
} // namespace

Expected<Findings> ModuleSymbols::symbolize(Profile &P) {
  Findings Result;
  Result.Problems.resize(P.Modules.size());
  for (const Location &Place : P.Locations)
    if (Place.From == Origin::Record)
      Result.Locations.add({});
    else
      Result.Locations.add(
          {Place.Module == None<ModuleId> ? Gap::NoSegment : Gap::NoBinary});

  // Several modules may be one binary: its segments in raw versions 1 and 2, or
  // runs of different versions. They make one batch, under the first of them.
  Table<ModuleId, std::vector<LocationId>> ByModule = locationsByModule(P);
  std::map<const ElfFile *, ModuleId> FirstWith;
  for (ModuleId Id : P.Modules.ids()) {
    const Sources &From = Known[P.Modules[Id].Key];
    Result.BatchOf.add(Id);
    if (From.Gsym)
      P.Modules[Id].Path = From.Gsym->path();
    if (!From.Files.Binary)
      continue;
    P.Modules[Id].Path = From.Files.Binary->Path;
    ModuleId First = Result.BatchOf[Id] =
        FirstWith.try_emplace(From.Files.Debug.get(), Id).first->second;
    for (LocationId Place : std::exchange(ByModule[Id], {})) {
      P.Locations[Place].Address += From.Files.Shift;
      P.Locations[Place].Module = First;
      ByModule[First].push_back(Place);
    }
  }

  FrameMaker Maker(P);
  for (ModuleId Id : P.Modules.ids()) {
    const Sources &From = Known[P.Modules[Id].Key];
    if (!From.any() || ByModule[Id].empty())
      continue;
    Diag.progress("symbolizing", indexOf(Id), P.Modules.size());
    Batch Work{addressesOf(P, ByModule[Id])};
    if (Error Failure = resolve(P.Modules[Id], From, Work))
      return Failure;
    for (LocationId Place : ByModule[Id]) {
      size_t Index = Work.within(P.Locations[Place].Address, 0).first;
      Result.Locations[Place] = Maker.apply(Place, Work.Answers[Index]);
    }
    Result.Problems[Id] = std::move(Work.Problems);
  }
  return Result;
}

std::vector<uint64_t> ModuleSymbols::addressesIn(const Profile &P,
                                                 const ElfFile &Binary) {
  Table<ModuleId, std::vector<LocationId>> ByModule = locationsByModule(P);
  std::vector<uint64_t> Addresses;
  for (ModuleId Id : P.Modules.ids())
    if (const ModuleFiles &Files = Known[P.Modules[Id].Key].Files;
        Files.Binary.get() == &Binary)
      llvm::append_range(Addresses, addressesOf(P, ByModule[Id], Files.Shift));
  std::ranges::sort(Addresses);
  return Addresses;
}

std::string ModuleSymbols::describeSources(const Module &M) {
  const Sources &From = Known[M.Key];
  std::string Text = From.Custom ? "the caller's symbolizer" : "no binary";
  if (From.Files.Debug)
    Text = From.Files.Debug->Path +
           (M.Key.BuildId.empty() ? " (matched by segment shape)" : "");
  if (From.Gsym)
    Text = (From.Files.Debug ? Text + " and " : "") + From.Gsym->path();
  return printable(Text);
}

bool ModuleSymbols::hasSources(const Module &M) { return Known[M.Key].any(); }

void ModuleSymbols::warnOfUnusedFiles() const {
  std::vector<std::string> Unused = Finder->unused();
  for (const GsymSet &Set : Gsyms)
    if (llvm::none_of(Known, [&](auto &It) { return It.second.Gsym == &Set; }))
      Unused.push_back(Set.path());
  for (const std::string &Path : Unused)
    Diag.unusedFile(
        formatStr("{0}: not used, as it matches no segment of any input: "
                  "is it from another build, or a library that was "
                  "unloaded with dlclose?",
                  Path));
}

} // namespace memprof
