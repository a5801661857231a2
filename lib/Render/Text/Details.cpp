#include "Render/Text/Details.h"

#include "Analysis/Units.h"
#include "Support/Text.h"

#include "llvm/Support/Format.h"

namespace memprof::detail {

static constexpr size_t Indent = DetailIndent + 2;

void printVerdict(Terminal &Out, const Report &R, ContextId Id) {
  const Context &C = R.profile().Contexts[Id];
  if (!hasAll(C.Stats.fields(), ClassFields))
    return;
  // Asking classify about each test alone keeps its rounding, which is clang's.
  const Thresholds &Limits = R.options().Limits;
  auto IsCold = [&](float Density, unsigned Lifetime) {
    return classify(C.Stats, {Density, Lifetime}) == AllocClass::Cold;
  };
  bool Sparse = IsCold(Limits.ColdDensity, 0);
  bool Old = IsCold(std::numeric_limits<float>::max(), Limits.ColdLifetime);
  AllocClass Class = R.classOf(Id);

  std::string Text = formatStr(
      "{0}: lifetime {1} is {2} {3} s, density {4} is {5} {6}", nameOf(Class),
      formatLifetime(C.Stats.mean(Field::TotalLifetime)),
      Old ? "at least" : "short of", Limits.ColdLifetime,
      formatDensity(densityOf(C.Stats)), Sparse ? "below" : "not below",
      llvm::format("%g", static_cast<double>(Limits.ColdDensity)));
  if (Limits.UseHotHints && !Sparse)
    Text += formatStr(" and is {0} {1}",
                      Class == AllocClass::Hot ? "above" : "not above",
                      Limits.HotDensity);
  Out.paragraph(Text, Indent, inkOfClass(nameOf(Class)));
  if (C.Via == Allocator::Malloc)
    Out.paragraph("no hint: it comes from malloc, not from operator new",
                  Indent, Ink::Yellow);
}

void printStack(Terminal &Out, const Report &R, ContextId Id, size_t Depth) {
  std::vector<FrameRef> Frames;
  R.profile().forEachFrame(R.stackOf(Id),
                           [&](FrameRef At) { Frames.push_back(At); });
  if (Frames.empty())
    Out.frame(Indent, {UnknownName.str(), Ink::Faint}, "");

  FrameRef Site = R.siteOf(Id);
  auto IsNoise = [&](FrameRef At) {
    return Depth && At != Site && R.ownerOf(At) >= Owner::Standard;
  };
  ArrayRef<FrameRef> Rest = Frames;
  auto Pass = [&](size_t Count, StringRef Kind) {
    Out.paragraph("... " + countOf(Count, Kind), Indent, Ink::Faint);
    Rest = Rest.drop_front(Count);
  };
  // However deep the libraries go, the site and some callers are shown.
  size_t Before = llvm::find(Frames, Site) - Frames.begin();
  for (size_t Lines = 0; !Rest.empty(); ++Lines) {
    size_t At = Frames.size() - Rest.size();
    size_t Run = Rest.take_while(IsNoise).size();
    if (Depth && Site && Lines >= Depth / 3 && At + 1 < Before) {
      Pass(Before - At, "library frame");
    } else if (Depth && Lines >= Depth && (!Site || At > Before) &&
               Rest.size() > 1) {
      Pass(Rest.size(), "more frame");
    } else if (Run > 1) {
      Pass(Run, "library frame");
    } else {
      FrameRef Here = Rest.consume_front();
      Ink Colour = R.ownerOf(Here) == Owner::User ? Ink::Plain : Ink::Faint;
      Out.frame(Indent,
                {R.textOf(R.labelOf(Here)), Here == Site ? Ink::Bold : Colour},
                R.sourceOf(Here));
    }
  }
  if (R.profile().Contexts[Id].Truncated)
    Out.paragraph("... cut off at the runtime's depth limit", Indent,
                  Ink::Yellow);
}

static std::string barsOf(ArrayRef<uint64_t> Cells, uint64_t Peak) {
  static constexpr std::array Bars = {"·", "▁", "▂", "▃", "▄",
                                      "▅", "▆", "▇", "█"};
  std::string Text;
  // Rounded up, so that only a cell that was never accessed is a dot.
  for (__uint128_t Cell : Cells)
    Text += Bars[Cell ? static_cast<size_t>((8 * Cell + Peak - 1) / Peak) : 0];
  return Text;
}

void printHistogram(Terminal &Out, ArrayRef<uint64_t> Cells, bool Whole) {
  if (Cells.empty())
    return;
  constexpr size_t Captions = 42;
  size_t PerLine =
      std::bit_floor(std::clamp<size_t>(Out.room(Indent + Captions), 8, 64));
  size_t Step = Whole ? 1 : foldingStep(Cells.size(), PerLine);
  std::vector<uint64_t> Bars = foldCells(Cells, Step);
  uint64_t Peak = std::ranges::max(Bars);
  Span Margin{std::string(Indent, ' ')};
  std::string Scale = formatStr("{0} a bar, peak {1}", formatBytes(8 * Step),
                                formatCount(Peak));
  if (!Peak && Cells.size() > PerLine) {
    Out.line({Margin, {"no accesses at any offset", Ink::Faint}});
    return;
  }
  if (Bars.size() <= PerLine) {
    Out.line({Margin,
              {"accesses ", Ink::Faint},
              {barsOf(Bars, Peak), Ink::Green},
              {"  " + Scale, Ink::Faint}});
    return;
  }
  Out.line({Margin, {"accesses by offset, " + Scale, Ink::Faint}});
  for (size_t At = 0; At < Bars.size(); At += PerLine) {
    ArrayRef<uint64_t> Line = ArrayRef(Bars).drop_front(At).take_front(PerLine);
    // The offsets show where lines without any access were passed over.
    if (!At || At + PerLine >= Bars.size() || std::ranges::max(Line))
      Out.line({Margin,
                {formatStr("{0,8} ", 8 * At), Ink::Faint},
                {barsOf(Line, Peak), Ink::Green}});
  }
}

} // namespace memprof::detail
