// Puts the report's data into the page, whose sources are in Page/.
#include "Render/Html/HtmlExport.h"

#include "Analysis/Diff/Matching.h"
#include "Render/Html/PageParts.h"
#include "Render/Wording/FigureText.h"
#include "Support/Text.h"

#include "ReportPage.inc"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace memprof::detail {

/// The rows of top for one report, and those of diff for two.
static std::vector<PageRow> rowsOf(ArrayRef<PageSide> Sides, GroupBy By) {
  std::vector<PageRow> Rows;
  if (Sides.size() == 1) {
    for (Row &Group : groupRows(Sides[0].R, By))
      Rows.push_back({std::move(Group.Members), {}});
    return Rows;
  }
  RowMatching Matching(Sides[0].R, Sides[1].R, By);
  for (auto [Old, New] : Matching.pairs()) {
    PageRow &Members = Rows.emplace_back();
    if (Old)
      Members[0] = Old->Members;
    if (New)
      Members[1] = New->Members;
  }
  return Rows;
}

/// "Cold bytes" for "cold-bytes".
static std::string titleOfKey(StringRef Key) {
  std::string Title = Key.str();
  Title[0] = llvm::toUpper(Title[0]);
  if (Key != "short-lived")
    std::ranges::replace(Title, '-', ' ');
  return Title;
}

/// What the user can choose between, and what figures are measured against.
static void writeChoices(json::OStream &J, ArrayRef<PageSide> Sides) {
  const ReportOptions &Options = Sides[0].R.options();
  const Thresholds &Limits = Options.Limits;
  J.attribute("metric", nameOf(Options.Measure));
  J.attributeArray("metrics", [&] {
    static constexpr std::array<const char *, AllMetrics.size()> Titles = {
        "Bytes",           "Allocations", "Accesses", "Cold bytes",
        "Mean live bytes", "Peak",        "In use"};
    for (auto [Measure, Title] : llvm::zip(AllMetrics, Titles))
      J.value(json::Object{
          {"key", nameOf(Measure)},
          {"title", Title},
          {"heading", headingOf(Measure)},
          {"isBytes", fieldsOf(Measure).contains(Field::TotalSize)},
          {"known",
           Sides.front().R.has(Measure) && Sides.back().R.has(Measure)}});
  });
  J.attributeArray("presets", [&] {
    for (Preset Only : PagePresets)
      J.value(json::Object{{"key", nameOf(Only)},
                           {"title", titleOfKey(nameOf(Only))},
                           {"text", describe(Only, Limits)},
                           {"metric", nameOf(metricOf(Only))},
                           {"known", allHave(Sides, fieldsOf(Only))}});
  });
  J.attributeArray("runs", [&] {
    for (const PageSide &Side : Sides)
      J.value(Options.PerRun ? Side.R.runs() : 1);
  });
  if (allHave(Sides, ClassFields))
    J.attribute(
        "thresholds",
        json::Object{
            // JSON has no infinity.
            {"coldDensity",
             std::isfinite(Limits.ColdDensity) ? Limits.ColdDensity : 0},
            {"coldLifetime", 1000 * uint64_t{Limits.ColdLifetime}},
            {"hotDensity", Limits.HotDensity}});
}

static void writeNames(json::OStream &J, const SharedStacks &Shared) {
  auto WriteTexts = [&](const auto &Texts) {
    for (const std::string &Text : Texts)
      J.value(jsonText(Text));
  };
  J.attributeArray("labels", [&] { WriteTexts(Shared.Labels.values()); });
  J.attributeArray("files", [&] { WriteTexts(Shared.Files.values()); });
  J.attributeArray("standard", [&] {
    for (bool Is : Shared.IsStandard)
      J.value(Is);
  });
  J.attributeArray("functions", [&] {
    for (const auto &Each : Shared.Functions.values())
      J.array([&] {
        J.value(Each.Label);
        WriteTexts(Each.Names);
      });
  });
  J.attributeArray("frames", [&] {
    for (const auto &Each : Shared.Frames.values())
      J.value(json::Array{Each.Function, Each.File, Each.Source, Each.IsOwn});
  });
  J.attributeArray("chains", [&] {
    for (const std::vector<uint32_t> &Chain : Shared.Chains.values())
      J.value(json::Array(Chain));
  });
}

Error exportHtml(ArrayRef<PageSide> Sides, Binaries &Bins,
                 const PageOptions &Options, Diagnostics &Diag,
                 llvm::raw_ostream &OS) {
  std::vector<PageRow> Sites = rowsOf(Sides, GroupBy::Site);
  std::vector<PageRow> Twins;
  if (Sides.size() > 1)
    Twins = rowsOf(Sides, GroupBy::Context);

  std::string Data;
  llvm::raw_string_ostream DataStream(Data);
  json::OStream J(DataStream);
  SharedStacks Shared;
  J.objectBegin();
  J.attribute("title", printable(Options.Title));
  writeChoices(J, Sides);
  writeNotes(J, Sides, Options.Advise);
  Error Err = writeSites(J, Sides, Sites, Shared, Bins, Options, Diag);
  writeContexts(J, Sides, Sites, Twins, Shared, Bins);
  writeNames(J, Shared);
  J.objectEnd();
  if (Err)
    return Err;

  auto [Head, Tail] = StringRef(ReportPage).split("{{data}}");
  OS << Head;
  // Only a '<' can end a script element, and JSON has them only in strings.
  llvm::interleave(llvm::split(Data, '<'), OS, "\\u003c");
  OS << Tail;
  return Error::success();
}

} // namespace memprof::detail
