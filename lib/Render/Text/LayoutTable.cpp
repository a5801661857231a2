#include "Render/Text/LayoutTable.h"

#include "Analysis/Fields/FieldMarks.h"
#include "Render/Wording/Units.h"
#include "Support/Text.h"

namespace memprof::detail {

static constexpr size_t BarWidth = 8;

static std::string barOf(uint64_t Accesses, uint64_t Peak) {
  // Rounded up, so that only a field without accesses has no bar.
  size_t Filled =
      Peak ? (__uint128_t{Accesses} * BarWidth + Peak - 1) / Peak : 0;
  std::string Bar;
  for (size_t I = 0; I < BarWidth; ++I)
    Bar += I < Filled ? "█" : "·";
  return Bar;
}

static TableLine lineOf(const Report &R, const TypeUse &Type, size_t Index,
                        uint64_t Peak, std::set<char> &Marks) {
  const Slot &Each = Type.Shape->Slots[Index];
  const FieldUse &Use = Type.Fields[Index];
  TableLine Line;
  Line.Cells = {
      {Each.Bits ? formatStr("{0}:{1}", Each.Offset, Each.FirstBit)
                 : std::to_string(Each.Offset)},
      {Each.Bits ? countOf(Each.Bits, "bit") : std::to_string(Each.Size)}};
  Line.Remark = typeText(R, Each.TypeName) + (Each.InUnion ? " (union)" : "");
  if (Each.Element) {
    Line.Name = {"(element)", Ink::Faint};
    return Line;
  }
  std::string Letters = lettersOf(Each, Use);
  Marks.insert(Letters.begin(), Letters.end());
  Line.Cells.insert(Line.Cells.end(), {{formatCount(Use.Accesses)},
                                       {percentOf(Use.Accesses, Type.Accesses)},
                                       {barOf(Use.Accesses, Peak),
                                        Use.Accesses ? Ink::Red : Ink::Faint},
                                       {Letters, Ink::Yellow}});
  Line.Name = {printable(Each.Path), Use.Accesses ? Ink::Plain : Ink::Blue};
  return Line;
}

void printLayoutTable(const Report &R, const TypeUse &Type,
                      std::set<char> &Marks, Terminal &Out) {
  const Layout &Shape = *Type.Shape;
  uint64_t Peak = 0;
  for (auto [Each, Use] : llvm::zip(Shape.Slots, Type.Fields))
    Peak = std::max(Peak, Each.Element ? 0 : Use.Accesses);

  std::vector<TableLine> Lines = {{{{"  Offset", Ink::Bold},
                                    {"Size", Ink::Bold},
                                    {"Accesses", Ink::Bold},
                                    {"Share", Ink::Bold},
                                    {},
                                    {}},
                                   {"Field", Ink::Bold},
                                   "Type"}};
  // The cache line that begins after each line of the table, if one does.
  std::map<size_t, std::pair<uint64_t, uint64_t>> Boundaries;
  uint64_t CacheLine = 0;
  auto Add = [&](uint64_t Offset, TableLine Line) {
    if (Offset / CacheLineBytes > CacheLine) {
      CacheLine = Offset / CacheLineBytes;
      Boundaries[Lines.size() - 1] = {CacheLine, Offset % CacheLineBytes};
    }
    Lines.push_back(std::move(Line));
  };
  uint64_t Reached = 0;
  auto AddGap = [&](uint64_t Until, const char *Name) {
    if (Until > Reached)
      Add(Reached, {{{std::to_string(Reached), Ink::Faint},
                     {std::to_string(Until - Reached), Ink::Faint}},
                    {Name, Ink::Yellow},
                    ""});
  };
  for (auto [I, Each] : llvm::enumerate(Shape.Slots)) {
    AddGap(Each.Offset, "(hole)");
    Add(Each.Offset, lineOf(R, Type, I, Peak, Marks));
    Reached = std::max(Reached, Each.end());
  }
  AddGap(Shape.Size, "(padding)");

  printTable(Out, Lines, [&](size_t Index) {
    auto It = Boundaries.find(Index);
    if (It == Boundaries.end())
      return;
    auto [Number, Ago] = It->second;
    Out.line({{formatStr("  --- cache line {0} {1} at {2} ---", Number,
                         Ago ? "began" : "begins", Number * CacheLineBytes),
               Ink::Faint}});
  });
}

void printFieldMarks(const std::set<char> &Marks, Terminal &Out) {
  for (const std::string &Sentence : explainLetters(Marks))
    Out.paragraph(Sentence, 0, Ink::Faint);
}

} // namespace memprof::detail
