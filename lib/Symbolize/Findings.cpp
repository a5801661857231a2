#include "Symbolize/Findings.h"

#include "llvm/ADT/StringMap.h"

namespace memprof::detail {

Finding findingOf(const Answer &A) {
  if (!A.named())
    return {A.Why};
  Finding Result{A.Why, roleOf(A.Frames.back().Function, A.Frames.back().File),
                 &A};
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
    if (P.Locations[Leaf].Module == None<ModuleId> ||
        F.from() == Origin::Dwarf || (F.Named && F.Named->Frames.front().Line))
      continue;
    ModuleId Home = Found.BatchOf[P.Locations[Leaf].Module];
    if (P.Modules[Home].Key.BuildId.empty() &&
        F.from() == Origin::SymbolTable && F.Why != Gap::Runtime &&
        Doubted.insert(Home).second)
      Found.Problems[Home].emplace_back(formatStr(
          "{0}: probably not the binary that was profiled: its code has the "
          "right size, but a stack starts in {1}, which is no allocation "
          "function",
          P.Modules[Home].Path, F.Named->Frames.front().Function));
    F.Why = Gap::Runtime;
    if (F.Is == Role::Program)
      F.Is = Role::Profiler;
  }
}

void enterFrames(Profile &P, const Findings &Found) {
  llvm::StringMap<FunctionId> Functions; // Saves an MD5 for each frame.
  auto FunctionOf = [&](StringRef Name, ModuleId Home) {
    // LLVM's name for an outer frame that has none.
    auto [It, IsNew] = Functions.try_emplace(Name.empty() ? "<invalid>" : Name);
    if (IsNew) {
      It->second = P.internFunction(It->first());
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
    const Answer *A = Found.Locations[Id].Named;
    if (!A)
      continue;
    Chain.clear();
    for (const AnswerFrame &Source : A->Frames)
      Chain.push_back(
          {FunctionOf(Source.Function, Place.Module),
           A->From == Origin::Dwarf ? Source.Line - Source.FunctionLine : 0,
           Source.Column, &Source != &A->Frames.back(),
           P.internFile(Source.File), Source.Line});
    Place.From = A->From;
    P.setFrames(Id, Chain);
  }
}

} // namespace memprof::detail
