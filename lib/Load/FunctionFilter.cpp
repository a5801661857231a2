#include "Load/FunctionFilter.h"

#include "Profile/Guid.h"
#include "Profile/Records.h"
#include "Remap/Retarget.h"
#include "Remap/Selection.h"
#include "Support/Text.h"
#include "Symbolize/BitcodeNames.h"
#include "Symbolize/FunctionNames.h"

#include "llvm/ADT/STLExtras.h"

namespace memprof {

Expected<FunctionFilter> FunctionFilter::create(const LoadOptions &Options,
                                                BinaryFinder &Finder,
                                                Diagnostics &Diag) {
  FunctionFilter Self(Options, Finder, Diag);
  if (Error Failure = Self.prepare())
    return Failure;
  return Self;
}

Expected<std::vector<std::string>>
FunctionFilter::namesIn(const std::shared_ptr<ElfFile> &File) {
  std::shared_ptr<ElfFile> Debug = Finder.debugFileOf(File);
  if (!Debug->HasDwarf)
    Diag.warning(
        formatStr("{0}: no debug info, so its inlined functions are "
                  "unknown; compile with -gmlt -fdebug-info-for-profiling",
                  File->Path));
  return functionNames(*Debug, Finder.splitDirectories(), Options.Threads);
}

Error FunctionFilter::readFunctions(StringRef Path,
                                    std::vector<FunctionName> &Out) {
  Expected<FileBytes> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  StringRef Content = (*Bytes)->getBuffer();
  if (Content.starts_with("!<arch>\n"))
    return fail("{0}: expected an object file, a binary or a list of names, "
                "found an archive; name its members",
                Path);
  if (!isElf(Content) && !isBitcode(Content)) {
    Expected<std::vector<FunctionName>> Names = parseNameList(**Bytes);
    if (Names)
      llvm::append_range(Out, *Names);
    return Names.takeError();
  }

  std::shared_ptr<ElfFile> File;
  if (isElf(Content))
    if (Error Failure = ElfFile::create(Path, std::move(*Bytes)).moveInto(File))
      return Failure;
  Expected<std::vector<std::string>> Names =
      File ? namesIn(File) : bitcodeFunctionNames(**Bytes);
  if (!Names)
    return Names.takeError();
  for (std::string &Name : *Names)
    Out.push_back({guidOf(Name), std::move(Name)});
  return Error::success();
}

Error FunctionFilter::readOldNames() {
  if (std::exchange(HasOldNames, true))
    return Error::success();
  for (const auto &[Index, File] : llvm::enumerate(Finder.named())) {
    Expected<std::vector<std::string>> Names = namesIn(File);
    if (!Names)
      return Names.takeError();
    for (std::string &Name : *Names)
      OldNames.push_back(
          {guidOf(Name), std::move(Name), static_cast<ModuleId>(Index)});
  }
  return Error::success();
}

Error FunctionFilter::prepare() {
  if (!Options.RemappingFile.empty()) {
    Expected<FileBytes> Bytes = readFile(Options.RemappingFile);
    if (!Bytes)
      return Bytes.takeError();
    if (Error Failure = RenameRules::parse(**Bytes).moveInto(Rules))
      return Failure;
  }
  for (const std::string &Name : Options.Functions)
    if (Error Failure =
            FunctionName::parse(Name).moveInto(Requests.emplace_back()))
      return inFile("--function", std::move(Failure));
  for (const std::string &Path : Options.FunctionsFrom)
    if (Error Failure = readFunctions(Path, Requests))
      return Failure;
  if (!Options.Target.empty())
    if (Error Failure = readFunctions(Options.Target, Target))
      return Failure;

  Selecting = !Options.Functions.empty() || !Options.FunctionsFrom.empty();
  if (Selecting && Rules.hasEquivalences())
    if (Error Failure = readOldNames())
      return Failure;
  if (Selecting)
    Wanted = candidateGuids(Requests, Rules, OldNames);
  else if (Rules.hasEquivalences() && Options.Target.empty())
    Diag.warning(formatStr("{0}: its name, type and encoding rules do nothing "
                           "without --target, --function or --functions-from",
                           Options.RemappingFile));
  return Error::success();
}

Error FunctionFilter::nameFunctions(Profile &P) {
  bool AllFound = llvm::all_of(Requests, [&](const FunctionName &Request) {
    return P.findFunction(Request.Guid) != None<FunctionId>;
  });
  bool NeedsNames =
      Rules.hasEquivalences() && (!AllFound || !Options.Target.empty());
  // An indexed input that yielded nothing may hold the record under a name that
  // we could not know.
  bool Lacks = std::ranges::count(P.Functions, "", &Function::Name) ||
               (P.HasIndexedInput && P.Functions.empty());
  if (Lacks && NeedsNames && Finder.named().empty())
    return fail("an indexed profile holds no names, so the rules of {0} need "
                "the old binary, which was profiled: name it with "
                "--profiled-binary",
                Options.RemappingFile);
  if (!Lacks || !(Options.WantNames || NeedsNames))
    return Error::success();

  if (Error Failure = readOldNames())
    return Failure;
  Table<ModuleId, ModuleId> Homes;
  for (const std::shared_ptr<ElfFile> &File : Finder.named()) {
    auto Known = std::ranges::find(P.Modules, File->Path, &Module::Path);
    Homes.add(
        Known != P.Modules.end()
            ? static_cast<ModuleId>(Known - P.Modules.begin())
            : P.Modules.add({.Key = {File->BuildId}, .Path = File->Path}));
  }
  Table<ModuleId, bool> Used(Homes.size());
  for (const Function &Old : OldNames) {
    FunctionId Id = P.findFunction(Old.Guid);
    if (Id == None<FunctionId>)
      continue;
    Used[Old.Home] = true;
    if (P.Functions[Id].Name.empty())
      P.Functions[Id] = {Old.Guid, Old.Name, Homes[Old.Home]};
  }
  for (ModuleId Index : Used.ids())
    if (!Used[Index] && !Selecting)
      Diag.warning(formatStr("{0}: not used, as it has none of the profile's "
                             "functions",
                             P.Modules[Homes[Index]].Path));
  return Error::success();
}

void FunctionFilter::select(Profile &P) {
  std::vector<size_t> Missing;
  keepRecords(P, selectFunctions(P, Requests, Rules, Diag, Missing));
  for (size_t Index : Missing)
    if (Index < Options.Functions.size())
      Diag.warning(
          formatStr("there is no record of {0}; --function takes a whole "
                    "linkage (mangled) name or a GUID",
                    printable(Options.Functions[Index])));
  // The slice for a file must still place its data.
  if (Options.FunctionsFrom.empty())
    P.Data = {};
}

Error FunctionFilter::apply(Profile &P) {
  if (Error Failure = nameFunctions(P))
    return Failure;
  if (!Options.Target.empty())
    retarget(P, Rules, Target, Options.Target, Diag);
  else if (Options.writesIndexed() || !Selecting)
    renameExactly(P, Rules);
  if (Selecting)
    select(P);
  return Error::success();
}

} // namespace memprof
