#include "Hints/CallFinder.h"

#include "llvm/ADT/STLExtras.h"

namespace memprof::detail {

CallFinder::CallFinder(const Build &Target, const MatchedFrames &View)
    : Target(Target), View(View) {
  const Profile &P = View.profile();
  // The callee that was last noted for each frame, which saves most look-ups.
  std::vector<std::optional<uint64_t>> Last(P.Frames.size());
  for (ContextId Id : P.Contexts.ids()) {
    uint64_t Callee = P.Contexts[Id].AllocatedBy == Allocator::Malloc
                          ? UnknownCallee
                          : OperatorNewCallee;
    for (FrameCursor At = View.framesOf(Id); At; ++At) {
      if (At.followsGap())
        Callee = UnknownCallee;
      if (std::exchange(Last[View.indexOfFrame(*At)], Callee) != Callee) {
        uint32_t Index = Keys.intern(View.keyOf(*At));
        Calls.resize(Keys.size());
        if (Callee != UnknownCallee &&
            !llvm::is_contained(Calls[Index].Callees, Callee))
          Calls[Index].Callees.push_back(Callee);
      }
      Callee = P.Functions[At.frame().Function].Guid;
    }
  }
}

/// Whether the profile has this very call, which then cannot be another's new
/// place.
bool CallFinder::isProfiled(const BuildFunction &In,
                            const BuildCall &Call) const {
  uint32_t Index = Keys.find(matchKey(In.Guid, Call.LineOffset, Call.Column));
  return Index != None<uint32_t> &&
         (Call.Callee == UnknownCallee ||
          llvm::is_contained(Calls[Index].Callees, Call.Callee));
}

CallStatus CallFinder::search(const Frame &F, ArrayRef<uint64_t> Callees,
                              const BuildFunction &In) const {
  if (!In.Placed)
    return CallStatus::NoLines;
  bool HasColumns = F.Column && llvm::any_of(In.Calls, [](const BuildCall &C) {
                      return C.Column != 0;
                    });
  bool Described = Target.DescribesCalls;
  const Profile &P = View.profile();

  // What is at the frame's place, and what may be its call at another.
  bool CodeHere = false;
  bool MadeHere = false;
  bool InlinedHere = false;
  bool Shifted = false;
  bool Elsewhere = false;
  bool Merged = false;
  bool MayBeMerged = false;
  for (const BuildCall &Call : In.Calls) {
    bool IsCall = Call.Is != BuildCall::Possible;
    bool Expected = llvm::is_contained(Callees, Call.Callee);
    bool Fits = Expected ||
                (IsCall && (Callees.empty() || Call.Callee == UnknownCallee));
    bool SameLine = Call.LineOffset == maskLineOffset(F.LineOffset);
    if (SameLine && (!HasColumns || Call.Column == F.Column)) {
      if (Fits)
        return CallStatus::InPlace;
      CodeHere = true;
      MadeHere |= Call.Is == BuildCall::Made || Call.Is == BuildCall::Jumped;
      InlinedHere |= Call.Is == BuildCall::Inlined;
    } else if (Call.LineOffset == BuildCall::NoLine ||
               (SameLine && !Call.Column)) {
      // What was inlined into two calls may be merged without them.
      Merged |= Expected;
      MayBeMerged |=
          Fits || (IsCall ? Call.Callee == OperatorNewCallee ||
                                P.findFunction(Call.Callee) != None<FunctionId>
                          : !Described);
    } else if ((Fits || !Described) && !isProfiled(In, Call)) {
      Elsewhere |= Expected;
      MayBeMerged |= Expected && Call.Is == BuildCall::Jumped;
      Shifted |= Call.Column == F.Column && (Expected || !IsCall);
    }
  }

  if (CodeHere) {
    if (Described && Shifted)
      return CallStatus::Moved;
    bool Allocates = llvm::is_contained(Callees, OperatorNewCallee);
    if (!Allocates || !Described || InlinedHere)
      return CallStatus::InPlace;
    if (MadeHere)
      return CallStatus::NoAllocation;
  }
  if (Merged)
    return CallStatus::Optimized;
  if (Shifted)
    return CallStatus::Moved;
  if (MayBeMerged || CodeHere)
    return CallStatus::Optimized;
  if (Elsewhere)
    return CallStatus::Moved;
  return In.Whole ? CallStatus::Gone : CallStatus::Optimized;
}

CallStatus CallFinder::find(FrameRef At, const BuildFunction &In) {
  ProfiledCall &Call = Calls[Keys.find(View.keyOf(At))];
  if (!Call.Found)
    Call.Found = search(View.profile().frameAt(At), Call.Callees, In);
  return *Call.Found;
}

} // namespace memprof::detail
