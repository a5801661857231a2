#include "Render/Text/List.h"

#include "Analysis/Report/Notes.h"
#include "Render/Text/Details.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <functional>
#include <set>

namespace memprof::detail {

/// Own, cumulative, class and line; then the text.
using Cells = std::array<Span, 5>;

/// Printable, with tabs as the spaces that they stand for.
static std::string spellLine(StringRef Line) {
  constexpr size_t TabWidth = 8;
  std::string Text;
  for (StringRef Piece : llvm::split(Line.rtrim(), '\t')) {
    Text += printable(Piece);
    Text.append(TabWidth - Text.size() % TabWidth, ' ');
  }
  return StringRef(Text).rtrim(' ').str();
}

static Cells cellsOf(const Report &R, const LineFigures &Sums,
                     std::string Number, std::string Text) {
  auto Figure = [&](const Figures &Sum) {
    return Sum.Contexts ? Span{formatMarked(R.options().Measure, Sum)}
                        : Span{".", Ink::Faint};
  };
  StringRef Class = Sums.Cumulative.Contexts && R.has(ClassFields)
                        ? Sums.Cumulative.className()
                        : "";
  return {Figure(Sums.Own),
          Figure(Sums.Cumulative),
          {Class.str(), inkOfClass(Class)},
          {std::move(Number), Ink::Faint},
          {std::move(Text)}};
}

static std::vector<Cells> tableOf(const Report &R,
                                  const FunctionLines &Function) {
  std::vector<Cells> Rows = {{Span{"Own", Ink::Bold},
                              {"Cum", Ink::Bold},
                              {R.has(ClassFields) ? "Class" : "", Ink::Bold},
                              {"Line", Ink::Bold}}};
  std::set<int64_t> Numbers;
  for (const auto &[Number, Sums] : Function.Lines)
    Numbers.insert(Number);
  for (uint32_t Number = Function.FirstLine;
       Number && Number <= Function.LastLine; ++Number)
    Numbers.insert(Number);
  const LineFigures Nothing;
  for (int64_t Number : Numbers) {
    auto Found = Function.Lines.find(Number);
    Rows.push_back(cellsOf(
        R, Found == Function.Lines.end() ? Nothing : Found->second,
        (Function.ByOffset && Number >= 0 ? "+" : "") + std::to_string(Number),
        spellLine(Function.Source->line(Number))));
  }
  if (Function.Elsewhere.Cumulative.Contexts)
    Rows.push_back(cellsOf(R, Function.Elsewhere, "?", "(no line is known)"));
  return Rows;
}

static void printFunction(const Report &R, const FunctionLines &Function,
                          Terminal &Out) {
  const SourceFile &Source = *Function.Source;
  Out.frame(0, {R.textOf(Function.Label), Ink::Bold}, printable(Source.Path));
  Metric Measure = R.options().Measure;
  const LineFigures &Whole = Function.Whole;
  Out.paragraph(formatStr(
      "{0} own, {1} cumulative ({2} of the {3})",
      formatMarked(Measure, Whole.Own), formatMarked(Measure, Whole.Cumulative),
      percentOf(Whole.Cumulative.sumOf(Measure), R.total().sumOf(Measure)),
      nameOf(Measure)));
  if (!Source.Caveat.empty())
    Out.paragraph("[" + Out.spell(Source.Caveat) + "]", 0,
                  Source.Lines.empty() ? Ink::Yellow : Ink::Faint);

  std::vector<Cells> Rows = tableOf(R, Function);
  std::array<size_t, 4> Widths{};
  for (const Cells &Row : Rows)
    for (auto [Width, Cell] : llvm::zip(Widths, Row))
      Width = std::max(Width, Cell.Text.size() + 2);
  for (Cells &Row : Rows) {
    for (auto [Width, Cell] : llvm::zip(Widths, Row))
      Cell.Text.insert(0, Width - Cell.Text.size(), ' ');
    Row.back().Text.insert(0, "  ");
    Out.line(Row);
  }
}

void printList(const Report &R, const LineListing &Listing, Terminal &Out) {
  for (const std::string &Line : summaryOf(R))
    Out.paragraph(Line);
  for (const FunctionLines &Function : Listing.Functions) {
    Out.line();
    printFunction(R, Function, Out);
  }
  std::vector<Message> Notes = {
      "Own is what a line allocates itself or through library code; Cum adds "
      "all that it calls, and the class is that of Cum."};
  if (llvm::any_of(Listing.Functions, std::mem_fn(&FunctionLines::ByOffset)))
    Notes.emplace_back("+N counts lines from the function's first.");
  for (const Message &Caveat : caveatsOf(R))
    Notes.push_back(Caveat + ".");
  printNotes(Out, Notes);
}

} // namespace memprof::detail
