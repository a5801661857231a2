// Writes the page's notes: what it covers, and which figures may mislead.
#include "Render/Html/PageParts.h"

#include "Render/Wording/DiffText.h"
#include "Support/Text.h"

namespace memprof::detail {

static std::vector<Message> scopeOf(const Report &R) {
  std::vector<Message> Lines;
  if (R.runs() > 1)
    Lines.emplace_back("Figures are " + describeRuns(R) + ".");
  if (const Figures &Out = R.filteredOut(); Out.Contexts)
    Lines.emplace_back(
        formatStr("Filtered out when this page was made: {0} from {1}.",
                  describeAmounts(R, Out), countOf(Out.Contexts, "context")));
  if (const ReportOptions &Options = R.options(); Options.Only != Preset::All)
    Lines.emplace_back("This page holds only one preset: " +
                       describe(Options.Only, Options.Limits) + ".");
  return Lines;
}

void writeNotes(json::OStream &J, ArrayRef<PageSide> Sides, Adviser Advise) {
  auto WriteLines = [&](ArrayRef<Message> Lines) {
    for (const Message &Line : Lines)
      J.value(jsonText(Line.text(Advise)));
  };
  const Report &First = Sides.front().R;
  const Report &Last = Sides.back().R;
  std::vector<Note> Notes = Sides.size() > 1
                                ? notesOf(First, Last)
                                : notesOf(First, NoteTarget::Table);
  J.attributeArray("notes", [&] {
    if (scopeOf(First) == scopeOf(Last))
      WriteLines(scopeOf(First));
    else
      for (const PageSide &Side : Sides)
        for (const Message &Line : scopeOf(Side.R))
          WriteLines(Side.Name + ": " + Line);
    WriteLines(selectNotes(Notes, Verbosity::Normal));
  });

  std::erase_if(Notes, [](const Note &Each) { return Each.Matters; });
  J.attributeArray("minorNotes", [&] {
    WriteLines(legendOf(Last));
    WriteLines(selectNotes(Notes, Verbosity::Verbose));
  });
}

} // namespace memprof::detail
