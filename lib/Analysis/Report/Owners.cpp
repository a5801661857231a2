// Whose code each frame is in, and what follows from that for a stack.
#include "Analysis/Report/Report.h"

#include "Model/Runtime.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace memprof::detail {

static Owner ownerOfPath(StringRef Spelled) {
  llvm::SmallString<256> Path(Spelled);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  // The sources of the standard libraries of C++, Rust and D.
  for (StringRef Part : {"/include/c++/", "/rustlib/src/", "/include/d/"})
    if (Path.str().contains(Part))
      return Owner::Standard;
  if (Path.starts_with("/rustc/") || Path.starts_with("/rust/deps/"))
    return Owner::Standard;
  for (StringRef Root : {"/usr/include/", "/usr/local/include/", "/usr/lib/",
                         "/usr/lib64/", "/lib/", "/lib64/"})
    if (Path.starts_with(Root))
      return Owner::Library;
  return Owner::User;
}

static bool isLoader(const Module &M) {
  return M.name().starts_with("ld-linux");
}

static Owner ownerOfModule(const Module &M) {
  if (M.IsMain)
    return Owner::User;
  if (isLoader(M))
    return Owner::Standard;
  std::string Name = M.name();
  for (StringRef Library :
       {"libc.so", "libpthread.so", "libgcc_s.so", "libstdc++.so", "libc++.so",
        "libc++abi.so", "libstd-", "libdruntime-", "libphobos2"})
    if (Name.starts_with(Library))
      return Owner::Standard;
  return M.IsSystem ? Owner::Library : ownerOfPath(M.Path);
}

static bool wasFound(const Module &M) {
  return M.IsMain || M.IsSystem || !M.Path.empty();
}

Error Report::findOwners() {
  Expected<std::vector<bool>> Skipped = match(Options.Skip);
  if (!Skipped)
    return Skipped.takeError();
  Table<FileId, Owner> OfFile;
  for (const std::string &Path : P.Files)
    OfFile.add(ownerOfPath(Path));
  Table<ModuleId, Owner> OfModule;
  for (const Module &M : P.Modules)
    OfModule.add(ownerOfModule(M));
  Table<FunctionId, uint8_t> Starts;
  for (const DisplayName &Name : Names)
    Starts.add(Name.Linkage == "main" ||
               roleOf(Name.Linkage) == Role::EntryPoint);

  Owners.resize(P.Frames.size());
  for (const Location &Place : P.Locations) {
    Owner Base =
        Place.Module == None<ModuleId> ? Owner::User : OfModule[Place.Module];
    if (Place.From == Origin::Address && Place.Module == None<ModuleId>)
      Base = Owner::Nobody;
    else if (Place.From == Origin::Address &&
             !wasFound(P.Modules[Place.Module]))
      Base = Owner::Unnamed;

    uint32_t Best = 0;
    for (uint32_t Depth = 0; Depth < Place.FrameCount; ++Depth) {
      size_t I = Place.FirstFrame + Depth;
      const Frame &F = P.Frames[I];
      Owners[I] = std::max(
          {Base, (*Skipped)[I] ? Owner::Library : Owner::User,
           Names[F.Function].IsStandard ? Owner::Standard : Owner::User,
           F.File == None<FileId> ? Owner::User : OfFile[F.File]});
      if (Owners[I] < Owners[Place.FirstFrame + Best])
        Best = Depth;
    }
    BestDepth.add(Best);
    IsStart.add(
        (Place.FrameCount &&
         Starts[P.Frames[Place.FirstFrame + Place.FrameCount - 1].Function]) ||
        (Base == Owner::Standard && isLoader(P.Modules[Place.Module])));
  }
  return Error::success();
}

FrameRef Report::siteOf(ContextId Id) const {
  FrameRef Site;
  Owner Best = Owner::Nobody;
  for (LocationId Place : stackOf(Id)) {
    FrameRef Here{Place, BestDepth[Place]};
    if (ownerOf(Here) < Best) {
      Site = Here;
      Best = ownerOf(Here);
    }
    if (Best == Owner::User)
      break;
  }
  return Site;
}

ModuleId Report::missingLibraryOf(ContextId Id) const {
  ArrayRef<LocationId> Stack = stackOf(Id);
  FrameRef Site = siteOf(Id);
  if (!Site || ownerOf(Site) == Owner::Unnamed)
    return None<ModuleId>;
  for (LocationId Place : Stack) {
    if (Place == Site.Place)
      break;
    if (ownerOf({Place}) == Owner::Unnamed)
      return P.Locations[Place].Module;
  }
  return None<ModuleId>;
}

bool Report::lostCallers(ContextId Id) const {
  const Context &C = P.Contexts[Id];
  ArrayRef<LocationId> Stack = stackOf(Id);
  // What was allocated before the runtime began has no callers to lose.
  bool IsEarly =
      (!C.Stats[Field::AllocTimestamp] && C.Stats[Field::DeallocTimestamp]) ||
      (C.AllocatedBy == Allocator::Malloc &&
       isExceptionPoolSize(C.Stats[Field::MinSize]));
  if (C.Truncated || IsEarly || Stack.empty() ||
      P.Locations[Stack.front()].From == Origin::Record)
    return false;

  size_t Recorded = Stack.size();
  while (!Stack.empty() && ownerOf({Stack.back()}) == Owner::Nobody)
    Stack = Stack.drop_back();
  auto InProgram = [&](LocationId Place) {
    ModuleId Home = P.Locations[Place].Module;
    return Home != None<ModuleId> && P.Modules[Home].IsMain;
  };
  if (llvm::any_of(llvm::reverse(Stack),
                   [&](LocationId Place) { return IsStart[Place]; }))
    return false;
  // Junk is the only sign that the program's own code has no frame pointers.
  if (!Stack.empty() && InProgram(Stack.back()))
    return Stack.size() < Recorded;
  // A thread or a constructor is called by a library, where its stack ends.
  return llvm::none_of(llvm::reverse(Stack), InProgram) &&
         (Stack.empty() || ownerOf(siteOf(Id)) != Owner::User ||
          ownerOf({Stack.back(), BestDepth[Stack.back()]}) == Owner::User);
}

} // namespace memprof::detail
