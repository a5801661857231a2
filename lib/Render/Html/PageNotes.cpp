// What the page says in words: what it is of, and what may mislead.
#include "Render/Html/PageParts.h"

#include "Render/Wording/DiffText.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

static std::vector<Message> scopeOf(const Report &R) {
  std::vector<Message> Notes;
  if (R.runs() > 1)
    Notes.emplace_back("Figures are " + describeRuns(R) + ".");
  if (const Figures &Out = R.filteredOut(); Out.Contexts)
    Notes.emplace_back(formatStr(
        "Filtered out when this page was made, and in none of its figures or "
        "hints: {0} from {1}.",
        describeAmounts(R, Out), countOf(Out.Contexts, "context")));
  if (const ReportOptions &Options = R.options(); Options.Only != Preset::All)
    Notes.emplace_back(
        "It holds one preset: " + describe(Options.Only, Options.Limits) + ".");
  if (Message Lacks = describeLacks(R); !Lacks.empty())
    Notes.push_back(Lacks + ".");
  return Notes;
}

static std::vector<Message> pageNotesOf(const Report &R) {
  std::vector<Message> Notes = legendOf(R);
  llvm::append_range(
      Notes, selectNotes(notesOf(R, NoteTarget::Table), Verbosity::Verbose));
  if (R.has(ClassFields) && !R.options().Limits.UseHotHints)
    Notes.emplace_back("clang 22 hints hot contexts as notcold, unless given "
                       "-mllvm -memprof-use-hot-hints.");
  return Notes;
}

/// What holds for only one side of a change comes after its name.
static json::Array gather(ArrayRef<PageSide> Sides, Adviser Advise,
                          std::vector<Message> (*Tell)(const Report &)) {
  std::vector<std::vector<Message>> Told;
  for (const PageSide &Side : Sides)
    Told.push_back(Tell(Side.R));
  json::Array Texts;
  for (auto [Index, Side] : llvm::enumerate(Sides))
    for (const Message &Text : Told[Index]) {
      if (!llvm::is_contained(Told[Sides.size() - 1 - Index], Text))
        Texts.push_back(jsonText(Side.Name + ": " + Text.text(Advise)));
      else if (!Index)
        Texts.push_back(jsonText(Text.text(Advise)));
    }
  return Texts;
}

void writeNotes(json::OStream &J, ArrayRef<PageSide> Sides, Adviser Advise) {
  json::Array Scope = gather(Sides, Advise, scopeOf);
  if (Sides.size() > 1)
    for (const Message &Text : selectNotes(
             comparisonNotesOf(Sides[0].R, Sides[1].R), Verbosity::Verbose))
      Scope.push_back(jsonText(Text.text(Advise)));
  J.attribute("scope", std::move(Scope));
  J.attribute("notes", gather(Sides, Advise, pageNotesOf));
}

} // namespace memprof::detail
