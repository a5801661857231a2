// Writes what the hints command says about each context.
#include "Render/Html/PageParts.h"

#include "Analysis/Hints/HintTable.h"
#include "Analysis/Hints/ReportDecisions.h"
#include "Render/Wording/VerdictText.h"

namespace memprof::detail {

/// The line that explains a part of a call, or "" if the verdict says it all.
static std::string explainPart(const Report &R, const HintedCall &Call,
                               const HintDecision &Decision) {
  std::string Text;
  if (Decision.Kind != Call.Kind)
    Text = formatStr("({0}) ", nameOf(Decision.Kind));
  std::string Meaning = meaningOf(Decision.Kind, Decision.Cause).str();
  if (Decision.Kind != Verdict::Cloning)
    return Text.empty() && Decision.Cause == Reason::None ? "" : Text + Meaning;
  Text += "cold when reached from " + R.textOf(R.labelOf(Decision.KeyFrame));
  if (std::string Source = R.sourceOf(Decision.KeyFrame); !Source.empty())
    Text += " at " + Source;
  return Decision.Cause == Reason::None ? Text : Text + ": " + Meaning;
}

Table<ContextId, uint32_t> PageHints::add(const Report &R, Binaries &Bins) {
  Table<ContextId, uint32_t> Indexes(R.profile().Contexts.size(), 0);
  if (!R.has(HintFields))
    return Indexes;
  HintTable Hints = tabulateHints(R, Bins);
  for (const HintedCall &Call : Hints.Calls) {
    uint32_t Plain = Texts.intern({Call.Kind, ""});
    for (ContextId Id : Call.Contexts)
      Indexes[Id] = Plain;
    for (const CallPart &Part : Call.Parts) {
      uint32_t Index =
          Texts.intern({Call.Kind, explainPart(R, Call, Part.Decision)});
      for (ContextId Id : Part.Contexts)
        Indexes[Id] = Index;
    }
  }
  return Indexes;
}

void PageHints::write(json::OStream &J, ArrayRef<PageSide> Sides) const {
  J.attributeArray("hints", [&] {
    if (!allHave(Sides, HintFields))
      return;
    for (const auto &[Kind, Part] : Texts.values())
      J.value(json::Object{{"verdict", nameOf(Kind)},
                           {"meaning", meaningOf(Kind)},
                           {"part", jsonText(Part)}});
  });
  if (Sides.back().R.filteredOut().Contexts)
    J.attribute("hintsNote",
                "Clang also sees the contexts that were filtered out of this "
                "page, so its hints may differ.");
}

} // namespace memprof::detail
