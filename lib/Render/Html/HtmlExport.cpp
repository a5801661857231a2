// The data of the HTML report. The page that shows it is in Page/.
#include "Render/Html/HtmlExport.h"

#include "Analysis/CallTree.h"

#include "Analysis/Rows.h"
#include "Support/Text.h"

#include "ReportPage.inc"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"

#include <climits>
#include <cmath>
#include <map>
#include <numeric>

namespace memprof::detail {

namespace json = llvm::json;

// These bound the size of the page, whatever the size of the profile.
static constexpr size_t MostNodes = 20000;
static constexpr size_t MostLevels = 1000;
static constexpr size_t MostSites = 1000;
static constexpr size_t MostPoints = 3000;
static constexpr size_t MostStackFrames = 24;
static constexpr size_t MostCells = 256;
static constexpr size_t LongestName = 400;

namespace {
/// Each metric, and then the hot bytes.
struct Amounts : std::array<uint64_t, AllMetrics.size() + 1> {
  void add(const Amounts &Other) {
    for (size_t I = 0; I < size(); ++I)
      (*this)[I] = llvm::SaturatingAdd((*this)[I], Other[I]);
  }
};

class PageData {
public:
  PageData(const Report &R, llvm::raw_ostream &OS);
  void write(StringRef Title);

private:
  size_t intern(StringRef Text);
  /// The largest share that it has of any metric.
  double weigh(const Amounts &Sum) const;
  void writeAmounts(const Amounts &Sum);
  void writeTree();
  void writeStack(ContextId Id);
  void writeSite(const Row &Site, const Amounts &Sum);
  void writeSites();
  void writePoints(ArrayRef<const Row *> Sites);

  const Report &R;
  const Profile &P;
  json::OStream J;
  Table<ContextId, Amounts> OfContext;
  /// The page tells hot from notcold even when clang would not.
  Table<ContextId, AllocClass> Classes;
  Amounts Total{};
  llvm::StringMap<size_t> StringIds;
  std::vector<StringRef> Strings;
};
} // namespace

/// The indices of the \p Most largest \p Weights; of equals, the first.
static std::vector<uint32_t> largest(ArrayRef<double> Weights, size_t Most) {
  std::vector<uint32_t> Order(Weights.size());
  std::iota(Order.begin(), Order.end(), 0);
  Most = std::min(Most, Order.size());
  std::ranges::partial_sort(Order, Order.begin() + Most, {}, [&](uint32_t I) {
    return std::pair(-Weights[I], I);
  });
  Order.resize(Most);
  return Order;
}

PageData::PageData(const Report &R, llvm::raw_ostream &OS)
    : R(R), P(R.profile()), J(OS) {
  Thresholds Limits = R.options().Limits;
  Limits.UseHotHints = true;
  for (ContextId Id : P.Contexts.ids()) {
    Classes.add(classify(P.Contexts[Id].Stats, Limits));
    Amounts Own{};
    for (auto [Amount, Measure] : llvm::zip(Own, AllMetrics))
      Amount = R.has(Measure) ? R.valueOf(Id, Measure) : 0;
    Own.back() = Classes[Id] == AllocClass::Hot ? Own.front() : 0;
    OfContext.add(Own);
    Total.add(Own);
  }
}

size_t PageData::intern(StringRef Text) {
  std::string Shown = printable(Text.take_front(LongestName));
  if (Text.size() > LongestName)
    Shown += "…";
  auto [Entry, IsNew] = StringIds.try_emplace(Shown, Strings.size());
  if (IsNew)
    Strings.push_back(Entry->first());
  return Entry->second;
}

double PageData::weigh(const Amounts &Sum) const {
  double Weight = 0;
  for (size_t I = 0; I < AllMetrics.size(); ++I)
    if (Total[I])
      Weight = std::max(Weight, static_cast<double>(Sum[I]) /
                                    static_cast<double>(Total[I]));
  return Weight;
}

void PageData::writeAmounts(const Amounts &Sum) {
  for (uint64_t Amount : Sum)
    J.value(Amount);
}

/// A list of [depth, name, kind, amounts...], each node before its children.
void PageData::writeTree() {
  enum Kind : uint8_t { Shown, Standard, Other };
  CallTree Tree(R);
  Table<NodeId, Amounts> Sums(Tree.Nodes.size());
  for (ContextId Id : P.Contexts.ids())
    Sums[Tree.Ends[Id]].add(OfContext[Id]);
  std::vector<double> Weights(Sums.size());
  for (size_t I = Sums.size(); I--;) {
    auto Id = static_cast<NodeId>(I);
    Weights[I] = weigh(Sums[Id]);
    if (Id != CallTree::Root)
      Sums[Tree.Nodes[Id].Parent].add(Sums[Id]);
  }
  std::vector<uint32_t> Depths(Sums.size());
  for (size_t I = 1; I < Depths.size(); ++I) {
    Depths[I] = Depths[indexOf(Tree.Nodes[static_cast<NodeId>(I)].Parent)] + 1;
    if (Depths[I] > MostLevels)
      Weights[I] = -1;
  }

  // No child outweighs its parent, so the nodes that are kept form a tree.
  std::vector<bool> Kept(Sums.size());
  for (uint32_t I : largest(Weights, MostNodes))
    Kept[I] = Weights[I] >= 0;
  std::map<NodeId, Amounts> Folded;
  for (NodeId Id : Tree.Nodes.ids())
    if (NodeId Parent = Tree.Nodes[Id].Parent;
        !Kept[indexOf(Id)] && Kept[indexOf(Parent)])
      Folded[Parent].add(Sums[Id]);

  Table<LabelId, Kind> Kinds(R.labelCount(), Shown);
  for (LocationId Place : R.usedLocations())
    for (uint32_t Depth = 0; Depth < P.Locations[Place].FrameCount; ++Depth)
      if (R.ownerOf({Place, Depth}) >= Owner::Standard)
        Kinds[R.labelOf({Place, Depth})] = Standard;

  auto Write = [&](size_t Depth, StringRef Name, Kind Is, const Amounts &Sum) {
    J.array([&] {
      J.value(Depth);
      J.value(intern(Name));
      J.value(static_cast<int>(Is));
      writeAmounts(Sum);
    });
  };
  Tree.walk([&](NodeId Id, size_t Depth) {
    if (!Kept[indexOf(Id)])
      return false;
    if (LabelId Label = Tree.Nodes[Id].Label; Depth)
      Write(Depth, R.textOf(Label), Kinds[Label], Sums[Id]);
    else
      Write(0, "all", Shown, Sums[Id]);
    if (auto Found = Folded.find(Id); Found != Folded.end())
      Write(Depth + 1, "other", Other, Found->second);
    return true;
  });
}

/// A list of [name, source], from the site outwards.
void PageData::writeStack(ContextId Id) {
  FrameRef Site = R.siteOf(Id);
  size_t Seen = 0;
  for (LocationId Place : R.stackOf(Id))
    for (uint32_t Depth = 0; Depth < P.Locations[Place].FrameCount; ++Depth) {
      FrameRef At{Place, Depth};
      Seen += Seen || At == Site;
      if (Seen && Seen <= MostStackFrames)
        J.value(json::Array{intern(R.textOf(R.labelOf(At))),
                            intern(R.sourceOf(At))});
    }
  if (Seen > MostStackFrames)
    J.value(json::Array{
        intern("… " + countOf(Seen - MostStackFrames, "more frame")),
        intern("")});
}

void PageData::writeSite(const Row &Site, const Amounts &Sum) {
  RowTitle Title = titleOf(R, GroupBy::Site, Site.At);
  J.attribute("name", intern(Title.Name));
  J.attribute("source", intern(Title.Source));
  if (Site.At) {
    const Frame &F = R.frameAt(Site.At);
    J.attribute("fullName", intern(R.nameOf(F.Function).Demangled));
    J.attribute("file", intern(R.fileOf(F)));
  }
  J.attributeArray("amounts", [&] { writeAmounts(Sum); });

  Figures WithHot = Site.Sum;
  WithHot.Hot = llvm::count_if(Site.Members, [&](ContextId Id) {
    return Classes[Id] == AllocClass::Hot;
  });
  J.attribute("class", WithHot.className());
  J.attribute("contexts", Site.Sum.Contexts);
  J.attribute("malloc", Site.Sum.Malloc);
  J.attribute("truncated", Site.Sum.Truncated);
  auto Mean = [&](StringRef Key, FieldSet Needs, double Value) {
    if (R.has(Needs))
      J.attribute(Key, Value);
  };
  Mean("lifetime", LifetimeFields, Site.Sum.Stats.mean(Field::TotalLifetime));
  Mean("density", DensityFields, densityOf(Site.Sum.Stats));
  J.attributeArray("stack", [&] { writeStack(heaviestOf(R, Site, 1)[0]); });

  std::vector<uint64_t> Cells = histogramOf(R, Site);
  if (Cells.empty())
    return;
  size_t Step = foldingStep(Cells.size(), MostCells);
  J.attribute("cellBytes", 8 * Step);
  J.attribute("histogram", json::Array(foldCells(Cells, Step)));
}

/// A list of [site, class, lifetime, density, contexts, amounts...]. Contexts
/// of one site and class that would be drawn on top of each other are one
/// point.
void PageData::writePoints(ArrayRef<const Row *> Sites) {
  struct Point {
    size_t Site;
    ContextId First;
    size_t Contexts = 0;
    Amounts Sum{};
  };
  auto Band = [](double Value) {
    return Value > 0 ? std::lround(8 * std::log10(Value)) : LONG_MIN;
  };
  std::vector<Point> Points;
  for (auto [Index, Site] : llvm::enumerate(Sites)) {
    std::map<std::tuple<AllocClass, long, long>, size_t> Near;
    for (ContextId Id : Site->Members) {
      const Mib &Stats = P.Contexts[Id].Stats;
      auto [Entry, IsNew] =
          Near.try_emplace({Classes[Id], Band(Stats.mean(Field::TotalLifetime)),
                            Band(densityOf(Stats))},
                           Points.size());
      if (IsNew)
        Points.push_back({Index, Id});
      ++Points[Entry->second].Contexts;
      Points[Entry->second].Sum.add(OfContext[Id]);
    }
  }
  std::vector<double> Weights;
  Weights.reserve(Points.size());
  for (const Point &Each : Points)
    Weights.push_back(weigh(Each.Sum));
  for (uint32_t I : largest(Weights, MostPoints))
    J.array([&] {
      const Point &Each = Points[I];
      const Mib &Stats = P.Contexts[Each.First].Stats;
      J.value(Each.Site);
      J.value(nameOf(Classes[Each.First]));
      J.value(Stats.mean(Field::TotalLifetime));
      J.value(densityOf(Stats));
      J.value(Each.Contexts);
      writeAmounts(Each.Sum);
    });
}

void PageData::writeSites() {
  std::vector<Row> Rows = groupRows(R, GroupBy::Site);
  std::vector<Amounts> Sums(Rows.size());
  std::vector<double> Weights;
  for (auto [Site, Sum] : llvm::zip(Rows, Sums)) {
    for (ContextId Id : Site.Members)
      Sum.add(OfContext[Id]);
    Weights.push_back(weigh(Sum));
  }
  std::vector<const Row *> Listed;
  J.attributeArray("sites", [&] {
    for (uint32_t I : largest(Weights, MostSites)) {
      J.object([&] { writeSite(Rows[I], std::exchange(Sums[I], {})); });
      Listed.push_back(&Rows[I]);
    }
  });
  Amounts Rest{};
  for (const Amounts &Sum : Sums)
    Rest.add(Sum);
  J.attribute("siteCount", Rows.size());
  J.attributeArray("otherSites", [&] { writeAmounts(Rest); });
  J.attributeArray("points", [&] {
    if (R.has(ClassFields))
      writePoints(Listed);
  });
}

void PageData::write(StringRef Title) {
  const Thresholds &Limits = R.options().Limits;
  Metric Measure = R.options().Measure;
  J.object([&] {
    J.attribute("title", printable(Title));
    J.attribute("metric", static_cast<int>(Measure));
    J.attributeArray("hasMetric", [&] {
      for (Metric Each : AllMetrics)
        J.value(R.has(Each));
    });
    J.attribute("hasClasses", R.has(ClassFields));
    // JSON has no infinity.
    J.attribute("coldDensity",
                std::isfinite(Limits.ColdDensity) ? Limits.ColdDensity : 0);
    J.attribute("coldLifetime", 1000 * uint64_t{Limits.ColdLifetime});
    J.attribute("hotDensity", Limits.HotDensity);
    J.attribute("hotHints", Limits.UseHotHints);
    J.attribute("contexts", R.kept().Contexts);
    J.attributeArray("total", [&] { writeAmounts(Total); });
    J.attributeArray("notes", [&] {
      if (std::string Lacks = R.describeLacks().text(); !Lacks.empty())
        J.value(Lacks);
      if (const Figures &Out = R.filteredOut(); Out.Contexts)
        J.value(formatStr("filtered out, and not counted: {0} ({1}: {2})",
                          countOf(Out.Contexts, "context"), nameOf(Measure),
                          formatValue(Measure, Out[Measure])));
    });
    J.attributeArray("tree", [&] { writeTree(); });
    writeSites();
    J.attribute("strings", json::Array(Strings));
  });
}

void exportHtml(const Report &R, StringRef Title, llvm::raw_ostream &OS) {
  std::string Data;
  llvm::raw_string_ostream DataStream(Data);
  PageData(R, DataStream).write(Title);

  auto [Head, Tail] = StringRef(ReportPage).split("{{data}}");
  OS << Head;
  // Only a '<' can end a script element, and JSON has them only in strings.
  for (char C : Data)
    if (C == '<')
      OS << "\\u003c";
    else
      OS << C;
  OS << Tail;
}

} // namespace memprof::detail
