#include "Analysis/Diff/Comparison.h"

#include "Analysis/Report/Notes.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

StringRef nameOf(Status What) {
  static constexpr std::array Names = {"grew",     "shrank",  "appeared",
                                       "vanished", "changed", "unchanged"};
  return Names[static_cast<size_t>(What)];
}

static uint64_t distance(uint64_t A, uint64_t B) {
  return A < B ? B - A : A - B;
}

std::string formatChange(Metric Measure, uint64_t Old, uint64_t New) {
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

static const Figures &figuresOf(const Row *Group) {
  static const Figures Nothing;
  return Group ? Group->Sum : Nothing;
}

void Delta::add(RowPair Pair) {
  Old.add(figuresOf(Pair.Old));
  New.add(figuresOf(Pair.New));
}

const Figures &Change::before() const { return figuresOf(Pair.Old); }
const Figures &Change::after() const { return figuresOf(Pair.New); }

Change Comparison::judge(RowPair Pair) const {
  if (!Pair.Old || !Pair.New)
    return {Pair, Pair.New ? Status::Appeared : Status::Vanished};
  const Figures &Before = Pair.Old->Sum;
  const Figures &After = Pair.New->Sum;
  bool ChangedClass = Old.has(ClassFields) && New.has(ClassFields) &&
                      Before.className() != After.className();
  if (Before[Measure] != After[Measure])
    return {Pair,
            Before[Measure] < After[Measure] ? Status::Grew : Status::Shrank,
            ChangedClass};
  bool Differs = ChangedClass || llvm::any_of(Others, [&](Metric Other) {
                   return Before[Other] != After[Other];
                 });
  return {Pair, Differs ? Status::Changed : Status::Unchanged, ChangedClass};
}

Comparison::Comparison(const Report &Old, const Report &New, GroupBy By,
                       size_t Count)
    : Old(Old), New(New), By(By), Measure(New.options().Measure),
      Rows(Old, New, By) {
  for (Metric Other : {Metric::Bytes, Metric::Count})
    if (Other != Measure && has(Other))
      Others.push_back(Other);
  for (RowPair Pair : Rows.pairs()) {
    Change C = judge(Pair);
    if (C.What == Status::Unchanged) {
      Same.add(Pair);
      ++SameRows;
      continue;
    }
    Shown.push_back(C);
    ++Counts[static_cast<size_t>(C.What)];
    ClassChanges += C.ChangedClass;
  }

  // A row that changed class ranks as if all of it had changed.
  std::ranges::sort(Shown, {}, [&](const Change &C) {
    auto Weight = [&](Metric Which) {
      uint64_t Before = C.before()[Which];
      uint64_t After = C.after()[Which];
      return C.ChangedClass ? std::max(Before, After) : distance(Before, After);
    };
    return std::tuple(~Weight(Measure), ~Weight(Metric::Bytes), C.Pair.New,
                      C.Pair.Old);
  });
  for (; Count && Shown.size() > Count; Shown.pop_back(), ++RestRows)
    Rest.add(Shown.back().Pair);
}

std::vector<std::string> Comparison::marksOf(const Change &C) const {
  std::vector<std::string> Marks;
  if (C.ChangedClass)
    Marks.push_back(
        formatStr("{0} -> {1}", C.before().className(), C.after().className()));
  if (By != GroupBy::Leaf &&
      (C.before().MissingLibrary || C.after().MissingLibrary))
    Marks.emplace_back("missing library");
  return Marks;
}

std::vector<std::string> Comparison::summary() const {
  std::vector<std::string> Lines = {Old.runs() == New.runs()
                                        ? "Each side is " + describeRuns(New)
                                        : formatStr("Old is {0}, new is {1}",
                                                    describeRuns(Old),
                                                    describeRuns(New))};
  if (const ReportOptions &Options = New.options(); Options.Only != Preset::All)
    Lines.push_back("Only: " + describe(Options.Only, Options.Limits));
  if (Old.filteredOut().Contexts || New.filteredOut().Contexts)
    Lines.push_back(
        formatStr("Filtered out, and not counted: {0} -> {1}",
                  formatValue(Measure, Old.filteredOut()[Measure]),
                  formatValue(Measure, New.filteredOut()[Measure])));
  return Lines;
}

std::string Comparison::tally() const {
  std::string Text;
  for (Status What :
       {Status::Grew, Status::Shrank, Status::Appeared, Status::Vanished})
    Text +=
        formatStr("{0} {1}, ", Counts[static_cast<size_t>(What)], nameOf(What));
  return formatStr("{0}{1} changed class.", Text, ClassChanges);
}

std::vector<Message> Comparison::warnings() const {
  if (Old.runs() == New.runs() || New.options().PerRun)
    return {};
  return {Message("The two sides are sums of different numbers of runs") +
          Remedy::DivideByRuns + "."};
}

std::vector<Message> Comparison::notes() const {
  std::vector<Message> Notes = warnings();
  if (has(Metric::Live))
    Notes.emplace_back("Live is the mean of the bytes alive during a run, not "
                       "the peak, and varies with timing.");
  auto IsMarked = [](const Figures &Sum, Metric Which) {
    return !llvm::isDigit(formatMarked(Which, Sum).front());
  };
  if (llvm::any_of(AllMetrics, [&](Metric Which) {
        return has(Which) &&
               (IsMarked(Old.kept(), Which) || IsMarked(New.kept(), Which));
      }))
    Notes.emplace_back(
        "~ marks estimated live bytes, and accesses that small blocks may have "
        "inherited; > marks accesses that a histogram's limit may have cut.");
  return Notes;
}

} // namespace memprof::detail
