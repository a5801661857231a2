#include "Load/Coverage.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace memprof::detail {

/// Completes "addresses ..." and "frames ...".
static StringRef phraseFor(Gap Why) {
  switch (Why) {
  case Gap::None:
    break;
  case Gap::Runtime:
    return "in the profiler or in start-up code";
  case Gap::NoFunction:
    return "in no function";
  case Gap::NoSegment:
    return "in no segment (a library unloaded with dlclose, or junk from code "
           "without frame pointers)";
  case Gap::NoBinary:
    return "in libraries that have no binary here";
  case Gap::NoDebugInfo:
    return "without debug info";
  case Gap::LineTablesOnly:
    return "built without -fdebug-info-for-profiling";
  case Gap::UnreadDebugInfo:
    return "whose debug info is incomplete or unreadable";
  }
  return "";
}

Coverage::Coverage(const Profile &P, const Findings &Found)
    : P(P), Found(Found), Modules(P.Modules.size()) {
  for (ModuleId Id : P.Modules.ids())
    HasOwnBinary |= !P.Modules[Id].Path.empty() && !Found.Origins[Id].IsImplied;

  for (LocationId Id : P.Locations.ids()) {
    const Location &Place = P.Locations[Id];
    if (Place.Module == None<ModuleId>) {
      Unmapped += Place.From != Origin::Record;
      continue;
    }
    auto [Why, Is, From, Frames] = Found.Locations[Id];
    bool Own = Is == Role::Program && Why != Gap::Runtime;
    if (!Own && Why != Gap::None)
      Why = Gap::Runtime;
    else if (From == Origin::Gsym)
      Why = Gap::None;

    Counts &C = Modules[Found.BatchOf[Place.Module]];
    HasOwnBinary |=
        From == Origin::Dwarf && !Found.Origins[Place.Module].IsImplied;
    ++C.Addresses;
    ++C.Gaps[static_cast<size_t>(Why)];
    C.Usable += Own && From == Origin::Dwarf;
    if (Why == Gap::NoDebugInfo && From == Origin::SymbolTable)
      C.WithoutDebugInfo.insert(Frames.front().Function);
  }
}

std::vector<Message> Coverage::adviceFor(ModuleId Id) const {
  const Counts &C = Modules[Id];
  const Module &M = P.Modules[Id];
  std::string Name = printable(M.Path.empty() ? M.name() : M.Path);
  std::vector<Message> Advice;
  // Nobody can be asked to compile the system's libraries again.
  if (M.IsSystem)
    return Advice;
  if (M.IsMain && C.of(Gap::NoBinary) && HasOwnBinary)
    Advice.push_back(
        formatStr("no binary, and so no debug info, for the program itself "
                  "(build id {0}), "
                  "only for its libraries",
                  M.Key.BuildId.empty() ? "<None>" : M.Key.BuildId) +
        Message(Remedy::NameBinary));
  if (uint64_t Count = C.of(Gap::NoDebugInfo)) {
    std::vector<std::string> Functions(C.WithoutDebugInfo.begin(),
                                       C.WithoutDebugInfo.end());
    Advice.push_back(
        formatStr("{0}: no debug info for {1}{2}; compile with -gmlt "
                  "-fdebug-info-for-profiling ",
                  Name, countOf(Count, "address"),
                  Functions.empty() ? "" : " (in " + listOf(Functions) + ")") +
        Message(Remedy::NameDebugFile));
  }
  if (uint64_t Count = C.of(Gap::LineTablesOnly))
    Advice.emplace_back(formatStr(
        "{0}: the debug info for {1} has line tables only, without the linkage "
        "names and start lines that clang matches by; compile with "
        "-fdebug-info-for-profiling",
        Name, countOf(Count, "address")));
  return Advice;
}

std::vector<Message> Coverage::problems() const {
  std::vector<Message> All;
  for (const std::vector<Message> &OfModule : Found.Problems)
    for (const Message &Problem : OfModule)
      if (!llvm::is_contained(All, Problem))
        All.push_back(Problem);
  return All;
}

bool Coverage::lacksDebugInfo(ModuleId Id) const {
  const Counts &C = Modules[Id];
  return C.of(Gap::NoDebugInfo) || C.of(Gap::LineTablesOnly) ||
         C.of(Gap::UnreadDebugInfo) ||
         (P.Modules[Id].IsMain && C.of(Gap::NoBinary));
}

Error Coverage::requireDebugInfo() const {
  if (llvm::any_of(Modules, [](const Counts &C) { return C.Usable; }))
    return Error::success();
  bool Lacking = false;
  std::vector<Message> Causes = problems();
  for (ModuleId Id : P.Modules.ids()) {
    // Finding a library that nobody asked for must not make an input bad.
    Lacking |= lacksDebugInfo(Id) && !Found.Origins[Id].IsImplied;
    llvm::append_range(Causes, adviceFor(Id));
  }
  if (!Lacking)
    return Error::success();
  if (!Found.PassedOver.empty())
    Causes.emplace_back(Found.PassedOver);
  return failWith("none of the program's frames has usable debug info\n" +
                  joinLines(Causes));
}

void Coverage::reportProblems(bool LosesFrames, Diagnostics &Diag) const {
  for (const Message &Problem : problems())
    Diag.warning(Problem);
  constexpr size_t MostAdvised = 20;
  size_t Advised = 0;
  bool Wanting = false;
  for (ModuleId Id : P.Modules.ids()) {
    const Counts &C = Modules[Id];
    Wanting |=
        !Found.isLikelySystem(Id) &&
        ((C.of(Gap::NoBinary) && (Found.KnowsSystem || P.Modules[Id].IsMain)) ||
         (C.of(Gap::NoDebugInfo) && !C.Usable));
    std::vector<Message> Advice = adviceFor(Id);
    if (Advice.empty() || ++Advised > MostAdvised)
      continue;
    for (const Message &Text : Advice)
      LosesFrames && !Found.Origins[Id].IsForeign ? Diag.warning(Text)
                                                  : Diag.note(Text);
  }
  if (Advised > MostAdvised) {
    std::string Text = "debug info is also lacking in " +
                       countOf(Advised - MostAdvised, "more module");
    LosesFrames ? Diag.warning(Text) : Diag.note(Text);
  }
  if (Wanting && HasOwnBinary && !Found.PassedOver.empty())
    Diag.warning("a binary or its debug info is missing, and the search " +
                 Found.PassedOver);
}

std::string Coverage::describe(ModuleSymbols &Symbols) const {
  constexpr const char *Row = "{0,-40}  {1,13}  {2}";
  std::string Text = formatStr(Row, "build id", "resolved", "file");
  for (ModuleId Id : P.Modules.ids()) {
    const Module &M = P.Modules[Id];
    const Counts &C = Modules[Id];
    std::string Rest = Symbols.describeSources(M);
    for (size_t Why = 1; Why < GapCount && Symbols.hasSources(M); ++Why)
      if (C.Gaps[Why])
        Rest += formatStr("; {0} {1}", C.Gaps[Why],
                          phraseFor(static_cast<Gap>(Why)));
    Text +=
        "\n" + formatStr(Row, M.Key.BuildId.empty() ? "<None>" : M.Key.BuildId,
                         formatStr("{0} of {1}", C.of(Gap::None), C.Addresses),
                         Rest);
  }
  if (Unmapped)
    Text +=
        "\n" + formatStr(Row, "", "",
                         "and addresses " + phraseFor(Gap::NoSegment).str());
  return Text;
}

static Message causeOfLoss(size_t Why) {
  if (Why == InSystemLibrary)
    return "in the system's libraries";
  Message Cause = phraseFor(static_cast<Gap>(Why)).str();
  return static_cast<Gap>(Why) == Gap::NoBinary ? Cause + Remedy::AddLibraries
                                                : Cause;
}

static std::string describeTally(const Tally &Part) {
  return countOf(Part.Contexts, "context") + ", " + countOf(Part.Bytes, "byte");
}

static void warnOfMissingLibraries(const Losses &Lost, Diagnostics &Diag) {
  Tally Sum;
  std::vector<std::string> Libraries;
  for (const auto &[Library, Part] : Lost.ForWantOf) {
    Sum.add(Part);
    Libraries.push_back(Library);
  }
  if (Sum.Bytes <= Lost.Input.Bytes / 10)
    return;
  std::ranges::stable_sort(
      Libraries, std::greater(),
      [&](const std::string &Each) { return Lost.ForWantOf.at(Each).Bytes; });
  Diag.warning(
      formatStr(
          "left out the allocation calls of {0} ({1} of the bytes), which "
          "can get no hint, as no binary was found for the {2} {3}",
          countOf(Sum.Bytes, "byte"), percentOf(Sum.Bytes, Lost.Input.Bytes),
          Libraries.size() > 1 ? "libraries" : "library", listOf(Libraries)) +
      Message(Remedy::AddLibraries));
}

void reportLosses(const Losses &Lost, Diagnostics &Diag) {
  warnOfMissingLibraries(Lost, Diag);
  Tally Sum;
  std::vector<Message> Lines;
  for (size_t Why = Lost.LeftOut.size(); Why--;)
    if (const Tally &Part = Lost.LeftOut[Why]; Part.Contexts) {
      Sum.add(Part);
      Lines.push_back("  " + describeTally(Part) + ": frames " +
                      causeOfLoss(Why));
    }
  if (Sum.Contexts)
    Lines.insert(
        Lines.begin(),
        formatStr("left out {0} and {1} ({2} of the bytes) that have no "
                  "frame for clang to match",
                  countOf(Sum.Contexts, "context"), countOf(Sum.Bytes, "byte"),
                  percentOf(Sum.Bytes, Lost.Input.Bytes)) +
            Message(Remedy::SeeFullView));
  for (size_t Why = Lost.Shortened.size();
       --Why >= static_cast<size_t>(Gap::NoSegment);)
    if (const Tally &Part = Lost.Shortened[Why]; Part.Contexts)
      Lines.push_back("kept " + describeTally(Part) + ", less the frames " +
                      causeOfLoss(Why));
  if (Lost.LostCallers.Contexts)
    Lines.push_back(
        formatStr("{0} ({1}) came through code that may lack frame pointers, "
                  "which hides callers; to get them, profile with "
                  "MEMPROF_OPTIONS=fast_unwind_on_malloc=0, which is slower",
                  countOf(Lost.LostCallers.Bytes, "byte"),
                  percentOf(Lost.LostCallers.Bytes, Lost.Input.Bytes)) +
        Message(Remedy::RecordExactStacks));
  if (!Lost.PassedOver.empty())
    Lines.emplace_back("the search for binaries " + Lost.PassedOver);
  if (!Lines.empty())
    Diag.note(joinLines(Lines));
}

} // namespace memprof::detail
