#include "Symbolize/Findings.h"

#include "llvm/ADT/DenseMap.h"

#include <memory>
#include <set>

namespace memprof::detail {

Finding FindingStore::keep(const Answer &A) {
  if (!A.named())
    return {A.Why};
  auto *Frames = Memory.Allocate<FoundFrame>(A.Frames.size());
  for (auto [I, F] : llvm::enumerate(A.Frames))
    std::construct_at(Frames + I,
                      FoundFrame{Strings.save(F.Function), Strings.save(F.File),
                                 F.Line, F.Column, F.FunctionLine});
  Finding Result{A.Why,
                 roleOf(A.Frames.back().Function, A.Frames.back().File),
                 A.From,
                 {Frames, A.Frames.size()}};
  if (A.From == Origin::Dwarf ? isAllocatorFile(A.Frames.front().File)
                              : Result.Is != Role::Program)
    Result.Why = Gap::Runtime;
  return Result;
}

void markAllocators(const Profile &P, Findings &Found) {
  std::set<ModuleId> Doubted;
  for (const Context &C : P.Contexts) {
    LocationId Leaf = P.stackOf(C).front();
    Finding &F = Found.Locations[Leaf];
    if (P.Locations[Leaf].Module == None<ModuleId> || F.From == Origin::Dwarf ||
        (!F.Frames.empty() && F.Frames.front().Line))
      continue;
    ModuleId Home = Found.BatchOf[P.Locations[Leaf].Module];
    if (P.Modules[Home].Key.BuildId.empty() && F.From == Origin::SymbolTable &&
        F.Why != Gap::Runtime && Doubted.insert(Home).second)
      Found.Problems[Home].emplace_back(formatStr(
          "{0}: probably not the binary that was profiled: its code has the "
          "right size, but a stack starts in {1}, which is no allocation "
          "function",
          P.Modules[Home].Path, F.Frames.front().Function));
    F.Why = Gap::Runtime;
    if (F.Is == Role::Program)
      F.Is = Role::Profiler;
  }
}

void enterFrames(Profile &P, const Findings &Found) {
  // By the address of the string, which saves hashing it for each frame.
  llvm::DenseMap<const char *, FunctionId> Functions;
  llvm::DenseMap<const char *, FileId> Files;
  auto FileOf = [&](StringRef Path) {
    auto [It, IsNew] = Files.try_emplace(Path.data());
    if (IsNew)
      It->second = P.internFile(Path);
    return It->second;
  };
  auto FunctionOf = [&](StringRef Name, ModuleId Home) {
    auto [It, IsNew] = Functions.try_emplace(Name.data());
    if (IsNew) {
      // LLVM's name for an outer frame that has none.
      It->second = P.internFunction(Name.empty() ? "<invalid>" : Name);
      if (P.Functions[It->second].Home == None<ModuleId>)
        P.Functions[It->second].Home = Home;
    }
    return It->second;
  };

  std::vector<Frame> Chain;
  for (LocationId Id : P.Locations.ids()) {
    Location &Place = P.Locations[Id];
    if (Place.Module == None<ModuleId>)
      continue;
    Place.Address += Found.Shifts[Place.Module];
    Place.Module = Found.BatchOf[Place.Module];
    const Finding &F = Found.Locations[Id];
    if (F.Frames.empty())
      continue;
    Chain.clear();
    for (const FoundFrame &Source : F.Frames)
      Chain.push_back(
          {FunctionOf(Source.Function, Place.Module),
           F.From == Origin::Dwarf ? Source.Line - Source.FunctionLine : 0,
           Source.Column, &Source != &F.Frames.back(), FileOf(Source.File),
           Source.Line});
    Place.From = F.From;
    P.setFrames(Id, Chain);
  }
}

} // namespace memprof::detail
