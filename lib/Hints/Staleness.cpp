#include "Hints/Staleness.h"

#include "Hints/CallFinder.h"
#include "Model/Guid.h"
#include "Model/Names/DisplayName.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace memprof::detail {

namespace {
/// The state of one frame in the target. By default, the frame is unchanged.
struct Outcome {
  Reason Stale = Reason::None;
  Unchecked UncheckedCause = Unchecked::No;
  bool IsNoAllocation = false;
};

class Checker {
public:
  Checker(const Build &Target, ArrayRef<uint64_t> Replaced,
          const MatchedFrames &View)
      : Target(Target), View(View), P(View.profile()), Finder(Target, View),
        IsReplaced(P.Functions.size()), IsStandard(P.Functions.size()),
        HasFile(P.Files.size()), HasModule(P.Modules.size()) {
    for (const Function &F : P.Functions)
      InTarget.add(Target.find(F.Guid));
    for (uint64_t Guid : Replaced)
      IsReplaced[P.findFunction(Guid)] = true;
    findCoveredParts();
  }

  void check(ContextId Id, HintDecision &Result) {
    FrameCursor Position = View.framesOf(Id);
    LocationId Leaf = Position ? (*Position).Place : None<LocationId>;
    for (uint32_t Left = Result.Frames; Left; --Left, ++Position) {
      Outcome Found = outcomeOf(Position);
      if (Found.IsNoAllocation && Left == Result.Frames) {
        Result = {Verdict::Malloc};
        return;
      }
      if (const BuildFunction *F = InTarget[Position.frame().Function];
          F && F->NoBuiltins && (*Position).Place == Leaf)
        Found.Stale = Reason::NoBuiltins;
      if (Found.Stale != Reason::None) {
        Result = {Verdict::Stale, Found.Stale, *Position, Result.Frames};
        return;
      }
      Result.UncheckedCause =
          std::max(Result.UncheckedCause, Found.UncheckedCause);
    }
  }

private:
  bool exists(FunctionId Id) const {
    return InTarget[Id] && InTarget[Id]->Exists;
  }

  static bool isUnit(StringRef File) {
    return llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".c++", ".C"},
                              path::extension(File));
  }

  /// Works out which parts of the profiled program the target covers.
  void findCoveredParts() {
    for (FileId Id : P.Files.ids())
      HasFile[Id] = Target.FileNames.contains(path::filename(P.Files[Id]));
    for (ModuleId Id : P.Modules.ids())
      HasModule[Id] = P.Modules[Id].IsMain ||
                      Target.FileNames.contains(P.Modules[Id].name());
    uint64_t Main = guidOf("main");
    IsPartial = P.findFunction(Main) != None<FunctionId> && !Target.has(Main);
    for (LocationId Place : P.Locations.ids()) {
      if (!View.sees(Place))
        continue;
      const Frame &F = P.framesOf(Place).back();
      IsPartial |= InTarget[F.Function] && !exists(F.Function);
      // A header's functions may be in any part.
      if (!exists(F.Function) || F.File == None<FileId> ||
          !isUnit(P.Files[F.File]))
        continue;
      HasFile[F.File] = true;
      if (ModuleId Home = P.Locations[Place].Module; Home != None<ModuleId>)
        HasModule[Home] = true;
    }
  }

  bool isInCoveredPart(FrameRef Position) const {
    FileId File = P.frameAt(Position).File;
    ModuleId Home = P.Locations[Position.Place].Module;
    return (File != None<FileId> && HasFile[File]) ||
           (!IsPartial && (Home == None<ModuleId> || HasModule[Home]));
  }

  /// Whether the target calls the function, and leaves it to another file.
  bool isImported(FunctionId Id) const {
    if (InTarget[Id])
      return true;
    // Callers name a constructor's complete variant, and DWARF its base one.
    std::string Name = P.Functions[Id].Name;
    size_t Variant = std::min(Name.find("C2E"), Name.find("C2I"));
    if (Variant == std::string::npos)
      return false;
    Name[Variant + 1] = '1';
    const BuildFunction *Complete = Target.find(guidOf(Name));
    return Complete && !Complete->Exists;
  }

  bool isStandard(FunctionId Id) {
    if (!IsStandard[Id])
      IsStandard[Id] = nameFunction(P.Functions[Id]).IsStandard;
    return *IsStandard[Id];
  }

  Outcome outcomeOf(FrameCursor Position) {
    FunctionId Id = Position.frame().Function;
    if (!exists(Id))
      return outcomeOfAbsent(Position);
    if (View.lostItsLine(*Position))
      return {.UncheckedCause = Unchecked::Optimized};
    switch (Finder.find(*Position, *InTarget[Id])) {
    case CallStatus::InPlace:
      break;
    case CallStatus::NoAllocation:
      return {.IsNoAllocation = true};
    case CallStatus::Moved:
      return {Reason::Moved};
    case CallStatus::Gone:
      return {Reason::CallGone};
    case CallStatus::NoColumns:
      return {Reason::NoColumns};
    case CallStatus::NoLines:
      return {.UncheckedCause = Unchecked::NoLines};
    case CallStatus::Optimized:
      return {.UncheckedCause = Unchecked::Optimized};
    }
    return {};
  }

  /// A function that the target lacks may be in another part of the program.
  /// The nearest caller that the target has shows whether that is so.
  Outcome outcomeOfAbsent(FrameCursor Absent) {
    FrameCursor Position = Absent;
    bool AllStandard = true;
    for (; Position && !exists(Position.frame().Function); ++Position) {
      FunctionId Id = Position.frame().Function;
      if (IsReplaced[Id] && AllStandard)
        return {Reason::FunctionGone};
      if (isImported(Id))
        return {.UncheckedCause = Unchecked::Outside};
      AllStandard &= isStandard(Id);
    }
    if (!isInCoveredPart(*Absent))
      return {.UncheckedCause = Unchecked::Outside};
    if (!Position || InTarget[Position.frame().Function]->Listed)
      return {Reason::FunctionGone};
    Outcome Caller = outcomeOf(Position);
    if (Caller.UncheckedCause != Unchecked::No)
      return Caller;
    // The optimizer removes a container that does not escape, and all its code.
    if (AllStandard && Caller.Stale == Reason::CallGone)
      return {.UncheckedCause = Unchecked::Optimized};
    return {Reason::FunctionGone};
  }

  const Build &Target;
  const MatchedFrames &View;
  const Profile &P;
  CallFinder Finder;
  Table<FunctionId, const BuildFunction *> InTarget;
  Table<FunctionId, uint8_t> IsReplaced;
  Table<FunctionId, std::optional<bool>> IsStandard;
  Table<FileId, uint8_t> HasFile;
  Table<ModuleId, uint8_t> HasModule;
  /// The target is known to be less than the whole program.
  bool IsPartial = false;
};
} // namespace

void checkAgainst(const Build &Target, ArrayRef<uint64_t> Replaced,
                  const MatchedFrames &View,
                  Table<ContextId, HintDecision> &Decisions) {
  Checker Check(Target, Replaced, View);
  for (ContextId Id : Decisions.ids())
    Check.check(Id, Decisions[Id]);
}

} // namespace memprof::detail
