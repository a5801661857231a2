#include "Hints/HintDecision.h"

#include "Hints/ContextDisambiguation.h"

#include <array>

namespace memprof::detail {

StringRef nameOf(Verdict Is) {
  static constexpr std::array<const char *, VerdictCount> Names = {
      "cold",       "notcold", "hot",           "cloning",
      "indistinct", "malloc",  "no-debug-info", "stale"};
  return Names[static_cast<size_t>(Is)];
}

StringRef meaningOf(Verdict Is, Reason Why) {
  switch (Why) {
  case Reason::None:
    break;
  case Reason::BrokenPath:
    return "LTO will probably not clone it: clang cannot match a caller on the "
           "way";
  case Reason::OtherModule:
    return "LTO cannot clone it: the caller is in another executable or shared "
           "library";
  case Reason::CutShort:
    return "the stacks were cut short, so deeper ones may help";
  case Reason::EndsEarly:
    return "a cold stack ends where another goes on; deeper stacks help only "
           "if it was cut short or a caller lacks frame pointers";
  case Reason::Recursion:
    return "the stacks differ only in the depth of a recursion; deeper ones "
           "would not help";
  case Reason::SameFrames:
    return "the stacks differ only in frames without debug info, or in "
           "inlining; deeper ones would not help";
  case Reason::Foreign:
    return "the call is in a library or file without debug info";
  case Reason::TailCall:
    return "the call is of a function that jumps to operator new, and so left "
           "no frame";
  case Reason::NoStartLines:
    return "its debug info lacks linkage names and start lines";
  case Reason::MergedCall:
    return "the optimizer merged the call with another, and it lost its line";
  case Reason::Moved:
    return "the call has moved within its function";
  case Reason::CallGone:
    return "the call is gone";
  case Reason::FunctionGone:
    return "the function is gone";
  }
  static constexpr std::array<const char *, VerdictCount> Meanings = {
      "clang hints the call itself as cold",
      "clang gives no cold hint",
      "clang hints the call itself as hot",
      "hinted as cold only if LTO clones its callers",
      "the stacks cannot tell cold from not cold",
      "clang hints only operator new",
      "clang cannot match the call",
      "the code has changed since the profile"};
  return Meanings[static_cast<size_t>(Is)];
}

StringRef meaningOf(Unchecked Doubt) {
  static constexpr std::array Meanings = {
      "", "the target's optimizer may have merged or removed the call",
      "the target does not say where the function's calls are",
      "the function seems to be in a part of the program that the target "
      "lacks"};
  return Meanings[static_cast<size_t>(Doubt)];
}

/// Such DWARF has plain names and no start lines. Functions that the compiler
/// makes up have no start line in any build, and no plain name.
static bool lacksStartLine(const Profile &P, const Frame &F) {
  StringRef Name = P.Functions[F.Function].Name;
  return F.Line && F.Line == F.LineOffset && !Name.starts_with("_") &&
         !Name.contains('.');
}

/// Why clang cannot match the allocation call, if it cannot.
static Reason findObstacle(const MatchedFrames &View, FrameCursor At) {
  if (!At || At.followsGap())
    return Reason::Foreign;
  const Profile &P = View.profile();
  ModuleId Home = P.Locations[(*At).Place].Module;
  if (Home != None<ModuleId> && P.Modules[Home].IsSystem)
    return Reason::Foreign;
  if (lacksStartLine(P, At.frame()))
    return Reason::NoStartLines;
  return View.lostItsLine(*At) ? Reason::MergedCall : Reason::None;
}

static Reason explainTie(const Context &C, Tie Tied) {
  if (C.Truncated)
    return Reason::CutShort;
  if (Tied == Tie::Recursion)
    return Reason::Recursion;
  return Tied == Tie::Prefix ? Reason::EndsEarly : Reason::SameFrames;
}

/// Also if that is not known. Modules of one name may be builds of one program.
static bool inOneBinary(const Profile &P, LocationId A, LocationId B) {
  ModuleId First = P.Locations[A].Module;
  ModuleId Second = P.Locations[B].Module;
  return First == Second || First == None<ModuleId> ||
         Second == None<ModuleId> ||
         (P.Modules[First].IsMain && P.Modules[Second].IsMain) ||
         P.Modules[First].name() == P.Modules[Second].name();
}

static HintDecision judge(const MatchedFrames &View, ContextId Id,
                          const ContextDisambiguation &Part,
                          const TailCalledNew &Indirect) {
  const Profile &P = View.profile();
  if (P.Contexts[Id].AllocatedBy == Allocator::Malloc)
    return {Verdict::Malloc};
  FrameCursor At = View.framesOf(Id);
  if (Reason Why = findObstacle(View, At); Why != Reason::None)
    return {Verdict::NoDebugInfo, Why};
  if (Indirect.contains((*At).Place))
    return {Verdict::NoDebugInfo, Reason::TailCall};

  HintDecision Result{.Frames = P.Locations[(*At).Place].FrameCount};
  if (Part.Tied != Tie::None) {
    Result.Is = Verdict::Indistinct;
    Result.Why = explainTie(P.Contexts[Id], Part.Tied);
  } else if (Part.Class != AllocClass::Cold) {
    // Beside other classes, clang makes no difference between these two.
    Result.Is = Part.Class == AllocClass::Hot && Part.Unanimous
                    ? Verdict::Hot
                    : Verdict::NotCold;
  } else if (Part.Unanimous) {
    Result.Is = Verdict::Cold;
  } else {
    Result.Is = Verdict::Cloning;
    Result.Frames = Part.Frames;
    LocationId Leaf = (*At).Place;
    for (uint32_t Left = Part.Frames; Left; --Left, ++At) {
      Result.At = *At;
      if (!inOneBinary(P, Leaf, (*At).Place))
        Result.Why = Reason::OtherModule;
      else if (Result.Why == Reason::None &&
               (At.followsGap() || View.lostItsLine(*At)))
        Result.Why = Reason::BrokenPath;
    }
  }
  return Result;
}

Table<ContextId, HintDecision> judgeContexts(const MatchedFrames &View,
                                             const Thresholds &Limits,
                                             const TailCalledNew &Indirect) {
  Table<ContextId, ContextDisambiguation> Partings =
      disambiguateContexts(View, Limits);
  Table<ContextId, HintDecision> Decisions;
  Decisions.reserve(Partings.size());
  for (ContextId Id : Partings.ids())
    Decisions.add(judge(View, Id, Partings[Id], Indirect));
  return Decisions;
}

} // namespace memprof::detail
