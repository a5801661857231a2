#include "Render/Wording/Marks.h"

namespace memprof::detail {

std::vector<std::string> marksOf(const Figures &Sum, GroupBy By,
                                 bool ForHints) {
  std::vector<std::string> Words;
  for (const RowMark &Each : RowMarks) {
    // A leaf is never charged to its caller.
    if ((Each.Count == &Figures::MissingLibrary && By == GroupBy::Leaf) ||
        (Each.Count == &Figures::Malloc && !ForHints))
      continue;
    if (uint32_t Count = Sum.*Each.Count)
      Words.push_back(Each.Word.str() + (Count < Sum.Contexts ? "*" : ""));
  }
  return Words;
}

std::string signsOf(Metric Measure, const Figures &Sum) {
  std::string Signs;
  for (const FigureMark &Each : FigureMarks)
    if (Each.Measure == Measure && Sum.*Each.Count &&
        !StringRef(Signs).contains(Each.Sign))
      Signs += Each.Sign;
  return Signs;
}

llvm::SmallVector<StringRef, 3> figureMarkKeys(const Figures &Sum) {
  llvm::SmallVector<StringRef, 3> Keys;
  for (const FigureMark &Each : FigureMarks)
    if (Sum.*Each.Count)
      Keys.push_back(Each.Key);
  return Keys;
}

llvm::SmallVector<StringRef, 3> figureMarkKeys(const Context &C) {
  return figureMarkKeys(Figures::of(C, AllocClass::NotCold));
}

std::string describeMarks() {
  std::string Text;
  auto Add = [&](StringRef Shown, StringRef Meaning) {
    Text += formatStr("  {0,-19}{1}\n", Shown, Meaning);
  };
  for (const FigureMark &Each : FigureMarks)
    Add(Each.Sign, Each.Meaning);
  for (const RowMark &Each : RowMarks)
    Add("[" + Each.Word.str() + "]", Each.Meaning);
  Add("[...*]", "The mark applies to only some of the row's contexts.");
  return Text;
}

} // namespace memprof::detail
