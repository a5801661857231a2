#include "Render/Text/Top.h"

#include "Analysis/Units.h"
#include "Support/Text.h"

#include "llvm/Support/Format.h"

namespace memprof::detail {

/// The runtime's clock ticks in milliseconds.
static constexpr unsigned ShortLifetime = 1;
static constexpr unsigned TinySize = 64;

Metric metricOf(Preset Only) {
  return Only == Preset::ShortLived || Only == Preset::Tiny ? Metric::Count
                                                            : Metric::Bytes;
}

namespace {
struct PresetRule {
  FieldSet Needs;
  std::string Description;
  bool (*Accepts)(const Mib &, AllocClass);
};

class TopPrinter {
public:
  TopPrinter(const Report &R, const TopOptions &Options, Terminal &Out)
      : R(R), Options(Options), Out(Out), Measure(R.options().Measure),
        Total(R.total()) {}

  Error print();

private:
  std::string describe(const Figures &Sum) const;
  TableLine heading() const;
  TableLine lineOf(const Figures &Sum, Span Name) const;
  TableLine lineOf(const Row &Group) const;
  void printBeneath(const Row &Group);
  void printLegend(ArrayRef<const Row *> Shown);

  const Report &R;
  const TopOptions &Options;
  Terminal &Out;
  Metric Measure;
  Figures Total;
};
} // namespace

static PresetRule ruleOf(Preset Only, const Thresholds &Limits) {
  switch (Only) {
  case Preset::Cold:
    return {
        ClassFields,
        formatStr("Cold (lifetime at least {0} s, density below {1})",
                  Limits.ColdLifetime,
                  llvm::format("%g", static_cast<double>(Limits.ColdDensity))),
        [](const Mib &, AllocClass Class) {
          return Class == AllocClass::Cold;
        }};
  case Preset::NeverAccessed:
    return {{Field::TotalAccessCount},
            "Never accessed by instrumented code",
            [](const Mib &Stats, AllocClass) {
              return !Stats[Field::TotalAccessCount];
            }};
  case Preset::ShortLived:
    return {
        LifetimeFields,
        formatStr("Short-lived (mean lifetime at most {0} ms)", ShortLifetime),
        [](const Mib &Stats, AllocClass) {
          return Stats.mean(Field::TotalLifetime) <= ShortLifetime;
        }};
  case Preset::Tiny:
    return {{Field::AllocCount, Field::TotalSize},
            formatStr("Tiny (mean size at most {0} B)", TinySize),
            [](const Mib &Stats, AllocClass) {
              return Stats.mean(Field::TotalSize) <= TinySize;
            }};
  case Preset::All:
    break;
  }
  return {{}, "", [](const Mib &, AllocClass) { return true; }};
}

/// "1.50 KiB in 3 allocations".
std::string TopPrinter::describe(const Figures &Sum) const {
  std::string Text;
  if (R.has(Metric::Bytes))
    Text = formatBytes(Sum[Metric::Bytes]);
  if (R.has(Metric::Count))
    Text += (Text.empty() ? "" : " in ") +
            countOf(Sum[Metric::Count], "allocation");
  if (Measure == Metric::Accesses)
    Text += (Text.empty() ? "" : " with ") + countOf(Sum[Measure], "access");
  return Text;
}

TableLine TopPrinter::heading() const {
  static constexpr std::array Titles = {"Bytes", "Allocs", "Accesses", "Cold"};
  TableLine Line{.Name = {headingOf(Options.By).str(), Ink::Bold}};
  auto Add = [&](bool Known, const char *Title) {
    if (Known)
      Line.Cells.push_back({Title, Ink::Bold});
  };
  Add(true, Titles[static_cast<size_t>(Measure)]);
  Add(true, "Share");
  for (Metric Other : {Metric::Bytes, Metric::Count})
    Add(Other != Measure && R.has(Other), Titles[static_cast<size_t>(Other)]);
  Add(R.has(LifetimeFields), "Lifetime");
  Add(R.has(DensityFields), "Density");
  Add(R.has(ClassFields), "Class");
  return Line;
}

TableLine TopPrinter::lineOf(const Figures &Sum, Span Name) const {
  TableLine Line{{{formatValue(Measure, Sum[Measure]), Name.Colour},
                  {percentOf(Sum[Measure], Total[Measure]), Name.Colour}}};
  for (Metric Other : {Metric::Bytes, Metric::Count})
    if (Other != Measure && R.has(Other))
      Line.Cells.push_back({formatValue(Other, Sum[Other]), Name.Colour});
  Line.Name = std::move(Name);
  return Line;
}

TableLine TopPrinter::lineOf(const Row &Group) const {
  const Figures &Sum = Group.Sum;
  RowTitle Title = titleOf(R, Options.By, Group.At);
  TableLine Line = lineOf(Sum, {Title.Name});
  if (R.has(LifetimeFields))
    Line.Cells.push_back(
        {formatLifetime(Sum.Stats.mean(Field::TotalLifetime))});
  if (R.has(DensityFields))
    Line.Cells.push_back({formatDensity(densityOf(Sum.Stats))});
  if (R.has(ClassFields))
    Line.Cells.push_back({Sum.className().str(), inkOfClass(Sum.className())});

  Line.Remark = Title.Source;
  auto Mark = [&](uint64_t Count, StringRef Word) {
    if (Count)
      Line.Remark += formatStr("{0}[{1}{2}]", Line.Remark.empty() ? "" : " ",
                               Word, Count < Sum.Contexts ? "*" : "");
  };
  Mark(Sum.Malloc, "malloc");
  Mark(Sum.Truncated, "cut");
  return Line;
}

void TopPrinter::printBeneath(const Row &Group) {
  bool IsContext = Options.By == GroupBy::Context;
  std::vector<ContextId> Heaviest =
      heaviestOf(R, Group, IsContext ? 1 : Options.Stacks);
  // A whole file's objects have no one layout for a histogram to show.
  if (Heaviest.empty() &&
      (Options.WholeHistograms || Options.By == GroupBy::Site ||
       Options.By == GroupBy::Leaf))
    printHistogram(Out, histogramOf(R, Group), Options.WholeHistograms);

  for (auto [Index, Id] : llvm::enumerate(Heaviest)) {
    const Context &C = R.profile().Contexts[Id];
    Figures Own;
    Own.add(C, R.classOf(Id));
    if (!IsContext)
      Out.paragraph(formatStr("stack {0} of {1}: {2}, {3} of the row",
                              Index + 1, Group.Members.size(), describe(Own),
                              percentOf(Own[Measure], Group.Sum[Measure])),
                    DetailIndent);
    printVerdict(Out, R, Id);
    printHistogram(Out, C.Histogram, Options.WholeHistograms);
    printStack(Out, R, Id, Options.Depth);
  }
  if (!Heaviest.empty())
    Out.line();
}

void TopPrinter::printLegend(ArrayRef<const Row *> Shown) {
  bool Started = false;
  auto Explain = [&](const Message &Text, auto Applies) {
    if (llvm::none_of(llvm::make_pointee_range(Shown), Applies))
      return;
    if (!std::exchange(Started, true))
      Out.line();
    Out.paragraph(Out.spell(Text), 0, Ink::Faint);
  };
  Explain("Lifetime and density (accesses per byte and second) are means per "
          "allocation.",
          [&](const Row &) { return R.has(ClassFields); });
  Explain("[malloc] cannot get a hint: clang hints only operator new.",
          [](const Row &Group) { return Group.Sum.Malloc != 0; });
  Explain("[cut] at the runtime's depth limit: raise malloc_context_size in "
          "MEMPROF_OPTIONS.",
          [](const Row &Group) { return Group.Sum.Truncated != 0; });
  Explain("* holds for only some of the row's contexts.", [](const Row &Group) {
    const Figures &Sum = Group.Sum;
    return Sum.Malloc % Sum.Contexts || Sum.Truncated % Sum.Contexts;
  });
  Explain(Message("BUILDID+0x... is in a library that was not found, and no "
                  "caller of yours was recorded") +
              Remedy::AddLibraries + ".",
          [&](const Row &Group) {
            return Group.At && R.ownerOf(Group.At) == Owner::Unnamed &&
                   Options.By != GroupBy::Leaf;
          });
}

Error TopPrinter::print() {
  PresetRule Rule = ruleOf(Options.Only, R.options().Limits);
  if (Error Failure = R.require(Rule.Needs, "this preset"))
    return Failure;
  Figures Passed;
  std::vector<Row> Rows = groupRows(R, Options.By, [&](ContextId Id) {
    const Context &C = R.profile().Contexts[Id];
    bool Accepted = Rule.Accepts(C.Stats, R.classOf(Id));
    if (!Accepted)
      Passed.add(C, R.classOf(Id));
    return Accepted;
  });

  std::vector<const Row *> Ranked;
  Ranked.reserve(Rows.size());
  for (const Row &Group : Rows)
    Ranked.push_back(&Group);
  size_t Count = std::min(Options.Rows ? Options.Rows : SIZE_MAX, Rows.size());
  std::ranges::partial_sort(
      Ranked, Ranked.begin() + Count, {}, [&](const Row *Group) {
        return std::tuple(~Group->Sum[Measure], ~Group->Sum[Metric::Bytes],
                          R.labelOf(Group->At),
                          Group->At ? R.frameAt(Group->At).Line : 0, Group);
      });

  std::vector<TableLine> Lines = {heading()};
  Figures Selected;
  Figures Rest;
  for (auto [Index, Group] : llvm::enumerate(Ranked)) {
    Selected.add(Group->Sum);
    if (Index < Count)
      Lines.push_back(lineOf(*Group));
    else
      Rest.add(Group->Sum);
  }
  auto AddRemainder = [&](const Figures &Sum, std::string Name) {
    if (Sum.Contexts)
      Lines.push_back(lineOf(Sum, {std::move(Name), Ink::Faint}));
  };
  AddRemainder(Rest, countOf(Rows.size() - Count, "more row"));
  AddRemainder(Passed, "outside the preset");
  AddRemainder(R.filteredOut(), "filtered out");
  Lines.push_back(lineOf(Total, {"total", Ink::Bold}));

  std::string Summary = formatStr("{0} from {1}", describe(Total),
                                  countOf(Total.Contexts, "context"));
  if (R.has(Metric::ColdBytes))
    Summary += formatStr("; {0} ({1}) cold", formatBytes(Total.ColdBytes),
                         percentOf(Total.ColdBytes, Total[Metric::Bytes]));
  Out.paragraph(Summary);
  if (Options.Only != Preset::All)
    Out.paragraph(Rule.Description + ": " +
                  (Selected.Contexts ? describe(Selected) : "none"));
  Out.line();
  printTable(Out, Lines, [&](size_t Line) {
    if (Line && Line <= Count)
      printBeneath(*Ranked[Line - 1]);
  });
  printLegend(ArrayRef(Ranked).take_front(Count));
  return Error::success();
}

Error printTop(const Report &R, const TopOptions &Options, Terminal &Out) {
  return TopPrinter(R, Options, Out).print();
}

} // namespace memprof::detail
