#include "Symbolize/ModuleSymbols.h"

#include "Support/Text.h"
#include "Symbolize/DwarfSymbolizer.h"
#include "Symbolize/SymbolTable.h"

namespace memprof::detail {

Expected<std::unique_ptr<ModuleSymbols>>
ModuleSymbols::create(Binaries &Bins, const SymbolOptions &Options,
                      Diagnostics &Diag) {
  std::unique_ptr<ModuleSymbols> Self(new ModuleSymbols(Bins, Options, Diag));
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
  Out.Files = Finder.find(Wanted, Addresses, Out.Searched || Wanted.IsMain);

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
  std::string Found = Finder.describeSearch();
  for (GsymSet &Set : Gsyms)
    Found +=
        formatStr("\nGSYM: UUID {0} ({1})",
                  llvm::expectedToOptional(Set.uuid(0)).value_or("unknown"),
                  printable(Set.path()));
  return failWith(Message("no binary matches this profile") +
                  Remedy::NameBinaryOrDirectory +
                  formatStr("\nbuild ids wanted: {0}\n{1}",
                            Wanted.empty() ? "none, as it has no segments"
                                           : listOf(Wanted, 20),
                            Found));
}

Error ModuleSymbols::bind(Profile &Input, StringRef /*Name*/) {
  Table<ModuleId, std::vector<LocationId>> ByModule = locationsByModule(Input);
  Table<ModuleId, Sources> Found;
  std::map<ElfFile *, std::vector<ModuleId>> Twins;
  for (ModuleId Id : Input.Modules.ids()) {
    const Module &M = Input.Modules[Id];
    // Only a build id says that this is the module of an earlier input.
    auto Earlier = M.Key.BuildId.empty() ? Known.end() : Known.find(M.Key);
    Found.add(Earlier == Known.end() ? Sources() : Earlier->second);
    if (Earlier == Known.end() ||
        (!Found[Id].Searched && !ByModule[Id].empty()))
      if (Error Failure =
              search(M, addressesOf(Input, ByModule[Id]), Found[Id]))
        return Failure;
    if (M.Key.Twin && !M.IsMain && Found[Id].Files.Binary)
      Twins[Found[Id].Files.Binary.get()].push_back(Id);
  }
  // One file is not two libraries of a process.
  for (const auto &[File, Claims] : Twins)
    if (Claims.size() > 1) {
      Finder.warnOfAmbiguity(File->Path, /*AmongTwins=*/true);
      for (ModuleId Claim : Claims)
        Found[Claim] = {.Searched = true};
    }

  bool Matched = false;
  for (ModuleId Id : Input.Modules.ids()) {
    Module &M = Input.Modules[Id];
    if (Found[Id].Files.Binary)
      M.Path = Found[Id].Files.Binary->Path;
    else if (Found[Id].Gsym)
      M.Path = Found[Id].Gsym->path();
    if (M.Key.BuildId.empty())
      M.Key.Binary = M.Path;
    Known[M.Key] = Found[Id];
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
    for (auto [Chain, A] : llvm::zip(Chains, Work.Answers)) {
      if (Chain.empty() || Chain.front().Function.empty())
        continue;
      A = {{}, Origin::Dwarf, Gap::None};
      for (SourceFrame &F : Chain)
        A.Frames.push_back({std::move(F.Function), std::move(F.File), F.Line,
                            F.Column, F.FunctionLine});
    }
    return Error::success();
  }

  const ElfFile *Debug = From.Files.Debug.get();
  if (Debug && Debug->HasDwarf)
    resolveWithDwarf(Bins.dwarfOf(From.Files), Bins.threads(), Work);
  if (From.Gsym)
    if (Error Failure = From.Gsym->resolve(Work))
      return Failure;
  if (Debug)
    resolveWithSymbolTable(Debug->HasSymbolTable ? *Debug : *From.Files.Binary,
                           Work);
  return Error::success();
}

Error ModuleSymbols::learn(const Module &Wanted, const Sources &From,
                           std::vector<uint64_t> Addresses, Memory &Learnt) {
  std::erase_if(Addresses, [&](uint64_t Address) {
    return Learnt.Addresses.contains(Address);
  });
  if (Addresses.empty())
    return Error::success();
  std::ranges::sort(Addresses);
  Addresses.erase(llvm::unique(Addresses), Addresses.end());
  Batch Work{std::move(Addresses)};
  if (Error Failure = resolve(Wanted, From, Work))
    return Failure;
  for (auto [Address, A] : llvm::zip(Work.Addresses, Work.Answers)) {
    Learnt.Addresses.intern(Address);
    Learnt.Answers.push_back(std::move(A));
  }
  for (Message &Problem : Work.Problems)
    if (!llvm::is_contained(Learnt.Problems, Problem))
      Learnt.Problems.push_back(std::move(Problem));
  return Error::success();
}

Expected<Findings> ModuleSymbols::examine(const Profile &P) {
  Findings Result;
  Result.Problems.resize(P.Modules.size());
  std::map<const ElfFile *, ModuleId> FirstWith;
  for (ModuleId Id : P.Modules.ids()) {
    const ModuleFiles &Files = Known[P.Modules[Id].Key].Files;
    Result.Shifts.add(Files.Shift);
    Result.BatchOf.add(
        Files.Binary
            ? FirstWith.try_emplace(Files.Debug.get(), Id).first->second
            : Id);
  }

  Table<ModuleId, std::vector<LocationId>> Places(P.Modules.size());
  Table<ModuleId, std::vector<uint64_t>> Addresses(P.Modules.size());
  for (LocationId Id : P.Locations.ids()) {
    const Location &Place = P.Locations[Id];
    if (Place.Module == None<ModuleId>) {
      Result.Locations.add(
          {Place.From == Origin::Record ? Gap::None : Gap::NoSegment});
      continue;
    }
    Result.Locations.add({Gap::NoBinary});
    ModuleId First = Result.BatchOf[Place.Module];
    Places[First].push_back(Id);
    Addresses[First].push_back(Place.Address + Result.Shifts[Place.Module]);
  }

  for (ModuleId Id : P.Modules.ids()) {
    const Sources &From = Known[P.Modules[Id].Key];
    if (!From.any() || Places[Id].empty())
      continue;
    Diag.progress("symbolizing", indexOf(Id), P.Modules.size());
    Memory &Learnt =
        From.Files.Debug ? Memories[From.Files.Debug.get()] : Memories[&From];
    if (Error Failure = learn(P.Modules[Id], From, Addresses[Id], Learnt))
      return Failure;
    for (auto [Place, Address] : llvm::zip(Places[Id], Addresses[Id]))
      Result.Locations[Place] =
          findingOf(Learnt.Answers[Learnt.Addresses.find(Address)]);
    Result.Problems[Id] = Learnt.Problems;
  }
  markAllocators(P, Result);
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
  std::vector<std::string> Unused = Finder.unused();
  for (const GsymSet &Set : Gsyms)
    if (llvm::none_of(Known, [&](auto &It) { return It.second.Gsym == &Set; }))
      Unused.push_back(Set.path());
  for (const std::string &Path : Unused)
    Diag.unusedFile(describeUnused(Path));
}

} // namespace memprof::detail
