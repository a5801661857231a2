#include "Render/Text/Diff.h"

#include "Analysis/Matching.h"
#include "Support/Text.h"

namespace memprof::detail {

static uint64_t distance(uint64_t A, uint64_t B) {
  return A < B ? B - A : A - B;
}

static std::string formatChange(Metric Measure, uint64_t Old, uint64_t New) {
  if (Old == New)
    return "0";
  return (Old < New ? "+" : "-") + formatValue(Measure, distance(Old, New));
}

std::string describeChange(Metric Measure, uint64_t Old, uint64_t New) {
  if (Old == New)
    return "no change";
  std::string Text = formatChange(Measure, Old, New);
  if (Old)
    Text += formatStr(" ({0}{1})", Text[0], percentOf(distance(Old, New), Old));
  return Text;
}

static uint64_t valueOf(const Row *Group, Metric Measure) {
  return Group ? Group->Sum[Measure] : 0;
}

namespace {
class DiffPrinter {
public:
  DiffPrinter(const Report &Old, const Report &New, const DiffOptions &Options,
              Terminal &Out)
      : Old(Old), New(New), Options(Options), Out(Out),
        Measure(New.options().Measure) {
    for (Metric Other : {Metric::Bytes, Metric::Count})
      if (Other != Measure && Old.has(Other) && New.has(Other))
        Others.push_back(Other);
  }

  void print();

private:
  bool changedClass(RowPair Pair) const;
  /// Empty if nothing that the table shows has changed.
  StringRef statusOf(RowPair Pair) const;
  TableLine heading() const;
  TableLine lineOf(const Figures &Before, const Figures &After) const;
  TableLine lineOf(RowPair Pair) const;
  void printTotals();
  void printTally(ArrayRef<RowPair> Changed);
  void printBeneath(RowPair Pair);

  const Report &Old;
  const Report &New;
  const DiffOptions &Options;
  Terminal &Out;
  Metric Measure;
  std::vector<Metric> Others; ///< Shown beside it.
};
} // namespace

bool DiffPrinter::changedClass(RowPair Pair) const {
  return Pair.Old && Pair.New && Old.has(ClassFields) && New.has(ClassFields) &&
         Pair.Old->Sum.className() != Pair.New->Sum.className();
}

StringRef DiffPrinter::statusOf(RowPair Pair) const {
  if (!Pair.Old || !Pair.New)
    return Pair.New ? "appeared" : "vanished";
  auto Trend = [&](Metric By) {
    return Pair.New->Sum[By] <=> Pair.Old->Sum[By];
  };
  if (std::is_neq(Trend(Measure)))
    return std::is_gt(Trend(Measure)) ? "grew" : "shrank";
  bool Differs = llvm::any_of(
      Others, [&](Metric Other) { return std::is_neq(Trend(Other)); });
  return Differs || changedClass(Pair) ? "changed" : "";
}

TableLine DiffPrinter::heading() const {
  TableLine Line{{{"Change"}, {"Old"}, {"New"}},
                 {headingOf(Options.By).str(), Ink::Bold}};
  for (Metric Other : Others)
    Line.Cells.push_back({Other == Metric::Bytes ? "Bytes" : "Allocs"});
  Line.Cells.push_back({"Status"});
  for (Span &Cell : Line.Cells)
    Cell.Colour = Ink::Bold;
  return Line;
}

TableLine DiffPrinter::lineOf(const Figures &Before,
                              const Figures &After) const {
  auto Change = [&](Metric By) {
    Ink Colour = Before[By] < After[By] ? Ink::Red : Ink::Green;
    return Span{formatChange(By, Before[By], After[By]),
                Before[By] == After[By] ? Ink::Plain : Colour};
  };
  auto Value = [&](const Figures &Sum) {
    return Span{Sum.Contexts ? formatValue(Measure, Sum[Measure]) : "-"};
  };
  TableLine Line{{Change(Measure), Value(Before), Value(After)}};
  for (Metric Other : Others)
    Line.Cells.push_back(Change(Other));
  return Line;
}

TableLine DiffPrinter::lineOf(RowPair Pair) const {
  TableLine Line = lineOf(Pair.Old ? Pair.Old->Sum : Figures(),
                          Pair.New ? Pair.New->Sum : Figures());
  Line.Cells.push_back({statusOf(Pair).str()});
  RowTitle Title = Pair.New ? titleOf(New, Options.By, Pair.New->At)
                            : titleOf(Old, Options.By, Pair.Old->At);
  Line.Name = {Title.Name};
  Line.Remark = Title.Source;
  if (changedClass(Pair))
    Line.Remark +=
        formatStr("{0}[{1} -> {2}]", Line.Remark.empty() ? "" : " ",
                  Pair.Old->Sum.className(), Pair.New->Sum.className());
  return Line;
}

void DiffPrinter::printTotals() {
  for (Metric Each : AllMetrics) {
    if (!Old.has(Each) || !New.has(Each))
      continue;
    uint64_t Before = Old.kept()[Each];
    uint64_t After = New.kept()[Each];
    Out.line({{formatStr("{0,-11}{1,9} -> {2,9}  {3}", nameOf(Each),
                         formatValue(Each, Before), formatValue(Each, After),
                         describeChange(Each, Before, After)),
               Each == Measure ? Ink::Bold : Ink::Plain}});
  }
  if (Old.filteredOut().Contexts || New.filteredOut().Contexts)
    Out.paragraph(formatStr("Filtered out, and not counted: {0} -> {1}",
                            formatValue(Measure, Old.filteredOut()[Measure]),
                            formatValue(Measure, New.filteredOut()[Measure])));
  Out.line();
}

void DiffPrinter::printTally(ArrayRef<RowPair> Changed) {
  std::string Text;
  for (StringRef Status : {"grew", "shrank", "appeared", "vanished"})
    Text += formatStr(
        "{0} {1}, ",
        llvm::count_if(Changed,
                       [&](RowPair Pair) { return statusOf(Pair) == Status; }),
        Status);
  Out.line();
  Out.paragraph(formatStr("{0}{1} changed class.", Text,
                          llvm::count_if(Changed, [&](RowPair Pair) {
                            return changedClass(Pair);
                          })));
}

void DiffPrinter::printBeneath(RowPair Pair) {
  const Report &R = Pair.New ? New : Old;
  const Row &Group = Pair.New ? *Pair.New : *Pair.Old;
  std::vector<ContextId> Heaviest = heaviestOf(
      R, Group,
      std::max<size_t>(Options.Stacks, Options.By == GroupBy::Context));
  for (auto [Index, Id] : llvm::enumerate(Heaviest)) {
    Out.paragraph(formatStr("{0} stack {1} of {2}: {3}",
                            Pair.New ? "new" : "old", Index + 1,
                            Group.Members.size(),
                            formatValue(Measure, R.valueOf(Id, Measure))),
                  DetailIndent);
    printVerdict(Out, R, Id);
    printStack(Out, R, Id, Options.Depth);
  }
  if (!Heaviest.empty())
    Out.line();
}

void DiffPrinter::print() {
  RowMatching Rows(Old, New, Options.By);
  std::vector<RowPair> Changed;
  Figures SameBefore;
  Figures SameAfter;
  for (RowPair Pair : Rows.pairs()) {
    if (!statusOf(Pair).empty()) {
      Changed.push_back(Pair);
      continue;
    }
    SameBefore.add(Pair.Old->Sum);
    SameAfter.add(Pair.New->Sum);
  }
  printTotals();
  if (Changed.empty()) {
    Out.paragraph("No differences.");
    return;
  }

  // A row that changed class ranks as if all of it had changed.
  std::ranges::sort(Changed, {}, [&](RowPair Pair) {
    auto Weight = [&](Metric By) {
      uint64_t Before = valueOf(Pair.Old, By);
      uint64_t After = valueOf(Pair.New, By);
      return changedClass(Pair) ? std::max(Before, After)
                                : distance(Before, After);
    };
    return std::tuple(~Weight(Measure), ~Weight(Metric::Bytes), Pair.New,
                      Pair.Old);
  });
  size_t Count =
      std::min(Options.Rows ? Options.Rows : SIZE_MAX, Changed.size());
  std::vector<TableLine> Lines = {heading()};
  for (RowPair Pair : ArrayRef(Changed).take_front(Count))
    Lines.push_back(lineOf(Pair));

  Figures RestBefore;
  Figures RestAfter;
  for (RowPair Pair : ArrayRef(Changed).drop_front(Count)) {
    RestBefore.add(Pair.Old ? Pair.Old->Sum : Figures());
    RestAfter.add(Pair.New ? Pair.New->Sum : Figures());
  }
  auto AddSum = [&](const Figures &Before, const Figures &After, Span Name) {
    if (Before.Contexts || After.Contexts)
      Lines.emplace_back(lineOf(Before, After)).Name = std::move(Name);
  };
  AddSum(RestBefore, RestAfter,
         {countOf(Changed.size() - Count, "more row"), Ink::Faint});
  AddSum(SameBefore, SameAfter,
         {countOf(Rows.pairs().size() - Changed.size(), "unchanged row"),
          Ink::Faint});
  AddSum(Old.kept(), New.kept(), {"total", Ink::Bold});

  printTable(Out, Lines, [&](size_t Line) {
    if (Line && Line <= Count)
      printBeneath(Changed[Line - 1]);
  });
  printTally(Changed);
}

void printDiff(const Report &Old, const Report &New, const DiffOptions &Options,
               Terminal &Out) {
  DiffPrinter(Old, New, Options, Out).print();
}

} // namespace memprof::detail
