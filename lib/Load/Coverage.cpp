#include "Load/Coverage.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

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
  case Gap::MissingDwo:
    return "whose .dwo file is missing";
  }
  return "";
}

Coverage::Coverage(const Profile &P, const Findings &Found)
    : P(P), Found(Found), Modules(P.Modules.size()) {

  for (LocationId Id : P.Locations.ids()) {
    const Location &Place = P.Locations[Id];
    if (Place.Module == None<ModuleId>) {
      Unmapped += Place.From != Origin::Record;
      continue;
    }
    auto [Why, Is, Named] = Found.Locations[Id];
    Origin From = Found.Locations[Id].from();
    bool Own = Is == Role::Program && Why != Gap::Runtime;
    if (!Own && Why != Gap::None)
      Why = Gap::Runtime;
    else if (From == Origin::Gsym)
      Why = Gap::None;

    Counts &C = Modules[Found.BatchOf[Place.Module]];
    ++C.Addresses;
    ++C.Gaps[static_cast<size_t>(Why)];
    C.Usable += Own && From == Origin::Dwarf;
    if (Why == Gap::NoDebugInfo && From == Origin::SymbolTable)
      C.WithoutDebugInfo.insert(Named->Frames.front().Function);
  }
}

std::vector<Message> Coverage::adviceFor(ModuleId Id) const {
  const Counts &C = Modules[Id];
  const Module &M = P.Modules[Id];
  std::string Name = printable(M.Path.empty() ? M.name() : M.Path);
  std::vector<Message> Advice;
  if (M.IsMain && C.of(Gap::NoBinary))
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

Error Coverage::requireDebugInfo() const {
  bool Lacking = false;
  std::vector<Message> Causes;
  for (ModuleId Id : P.Modules.ids()) {
    const Counts &C = Modules[Id];
    if (C.Usable)
      return Error::success();
    Lacking |= C.of(Gap::NoDebugInfo) || C.of(Gap::LineTablesOnly) ||
               C.of(Gap::MissingDwo) ||
               (P.Modules[Id].IsMain && C.of(Gap::NoBinary));
    llvm::append_range(Causes, Found.Problems[Id]);
    llvm::append_range(Causes, adviceFor(Id));
  }
  if (!Lacking)
    return Error::success();
  return failWith("none of the program's frames has usable debug info\n" +
                  joinLines(Causes));
}

void Coverage::reportProblems(bool LosesFrames, Diagnostics &Diag) const {
  for (ModuleId Id : P.Modules.ids()) {
    for (const Message &Problem : Found.Problems[Id])
      Diag.warning(Problem);
    for (const Message &Advice : adviceFor(Id))
      LosesFrames ? Diag.warning(Advice) : Diag.note(Advice);
  }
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
  Message Cause = phraseFor(static_cast<Gap>(Why)).str();
  return static_cast<Gap>(Why) == Gap::NoBinary ? Cause + Remedy::AddLibraries
                                                : Cause;
}

static std::string describeTally(const Tally &Part) {
  return countOf(Part.Contexts, "context") + ", " + countOf(Part.Bytes, "byte");
}

void reportLosses(const Losses &Lost, Diagnostics &Diag) {
  Tally Sum;
  std::vector<Message> Lines;
  for (size_t Why = GapCount; Why--;)
    if (const Tally &Part = Lost.LeftOut[Why]; Part.Contexts) {
      Sum.Contexts += Part.Contexts;
      Sum.Bytes = llvm::SaturatingAdd(Sum.Bytes, Part.Bytes);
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
  for (size_t Why = GapCount; --Why >= static_cast<size_t>(Gap::NoSegment);)
    if (const Tally &Part = Lost.Shortened[Why]; Part.Contexts)
      Lines.push_back("kept " + describeTally(Part) + ", less the frames " +
                      causeOfLoss(Why));
  if (!Lines.empty())
    Diag.note(joinLines(Lines));
}

} // namespace memprof::detail
