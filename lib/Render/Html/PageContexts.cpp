// The page's table of contexts: a column for each property, which compresses
// far better than rows do.
#include "Render/Html/PageParts.h"

#include "Analysis/Hints/ReportDecisions.h"
#include "Analysis/Report/Accuracy.h"
#include "Model/Histogram.h"
#include "Render/Wording/VerdictText.h"
#include "Support/Gzip.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/xxhash.h"

#include <charconv>

namespace memprof::detail {

/// Of one context's histogram. Past that, neighbours are summed.
static constexpr size_t MostCells = 256;
/// Of a mean. The page shows three.
static constexpr int MeanDigits = 5;

namespace {
/// A JSON array of numbers, or of such arrays.
class Column {
public:
  void add(uint64_t Value) { addNumber(Value); }
  void addSigned(int64_t Value) { addNumber(Value); }
  void addMean(double Value) {
    addNumber(Value, std::chars_format::general, MeanDigits);
  }
  void addText(StringRef Json) {
    if (!Items.empty())
      Items += ',';
    Items += Json;
  }
  std::string text() const { return "[" + Items + "]"; }

private:
  void addNumber(auto... Value) {
    std::array<char, 32> Digits{};
    char *Start = Digits.data();
    char *End = std::to_chars(Start, Start + Digits.size(), Value...).ptr;
    addText(StringRef(Start, End - Start));
  }

  std::string Items;
};

struct Mark {
  const char *Word;
  /// The figures that it stands before. If none, it follows a row's name.
  std::vector<const char *> Before;
  const char *Text;
  uint32_t Figures::*Count; ///< Null for the mark of a site in a library.
};

class ContextTable {
public:
  void add(const Report &R, size_t Side, ArrayRef<PageRow> Sites,
           ArrayRef<PageRow> Twins, SharedStacks &Shared, Binaries &Bins);
  void write(json::OStream &J) const;

  /// Each a verdict, and the reason for it.
  Numbering<std::pair<Verdict, Reason>> Decisions;

private:
  void addFigures(const Report &R, ContextId Id);

  Column Stack, Site, Sides, Twin, Class, Presets, NearMiss, MarkBits, Verdicts,
      Lifetime, Density, ByteFactor, Histogram;
  std::array<Column, AllMetrics.size()> Values;
  int64_t LastStack = 0;
};
} // namespace

/// In the order of their bits. top's notes say more about each.
static ArrayRef<Mark> allMarks() {
  static const std::vector<Mark> Marks = {
      {"library", {}, "No frame of your own code was recorded.", nullptr},
      {"malloc", {}, "Not operator new, so it gets no hint.", &Figures::Malloc},
      {"cut",
       {},
       "The stack ends at the runtime's depth limit.",
       &Figures::Truncated},
      {"missing library",
       {},
       "From a library that was not found.",
       &Figures::MissingLibrary},
      {"callers lost",
       {},
       "Code without frame pointers hid the callers. The outer frames may be "
       "wrong.",
       &Figures::LostCallers},
      {"~", {"accesses", "density"}, "", &Figures::Inherited},
      {">", {"accesses", "density"}, "", &Figures::Capped},
      {"~", {"live"}, "", &Figures::EstimatedLive}};
  return Marks;
}

static std::string histogramText(ArrayRef<uint64_t> Cells) {
  Column Folded;
  if (!Cells.empty()) {
    size_t Step = cellsPerSum(Cells.size(), MostCells);
    Folded.add(CellBytes * Step);
    for (uint64_t Cell : sumAdjacentCells(Cells, Step))
      Folded.add(Cell);
  }
  return Folded.text();
}

void ContextTable::addFigures(const Report &R, ContextId Id) {
  const Context &C = R.profile().Contexts[Id];
  Figures Own = R.figuresOf(Id);
  for (auto [Amounts, Measure] : llvm::zip(Values, AllMetrics))
    Amounts.add(R.has(Measure) ? Own.sumOf(Measure) : 0);
  Lifetime.addMean(C.Stats.mean(Field::TotalLifetime));
  Density.addMean(densityOf(C.Stats));
  // As a ratio it is mostly 1, which takes no room.
  ByteFactor.addMean(densityOf(C.Stats) > 0 ? Own.density() / densityOf(C.Stats)
                                            : 1);
  Histogram.addText(histogramText(C.Histogram));

  // The page tells hot from notcold even when clang would not.
  Thresholds Limits = R.options().Limits;
  Limits.UseHotHints = true;
  Class.add(static_cast<uint64_t>(classify(C.Stats, Limits)));

  uint64_t Bits = 0;
  for (auto [Bit, Only] : llvm::enumerate(PagePresets))
    Bits |= uint64_t{accepts(Only, C.Stats, R.classOf(Id))} << Bit;
  Presets.add(Bits);
  NearMiss.add(C.Stats[Field::TotalAccessCount] && mayBeUntouched(C));

  FrameRef At = R.siteOf(Id);
  bool InLibrary = At && R.codeKindOf(At) != CodeKind::User;
  Bits = 0;
  for (auto [Bit, Each] : llvm::enumerate(allMarks()))
    Bits |= uint64_t{Each.Count ? Own.*Each.Count != 0 : InLibrary} << Bit;
  MarkBits.add(Bits);
}

void ContextTable::add(const Report &R, size_t Side, ArrayRef<PageRow> Sites,
                       ArrayRef<PageRow> Twins, SharedStacks &Shared,
                       Binaries &Bins) {
  const Profile &P = R.profile();
  auto AddRows = [&](Column &To, ArrayRef<PageRow> Rows) {
    Table<ContextId, uint64_t> RowOf(P.Contexts.size(), 0);
    for (auto [Index, Members] : llvm::enumerate(Rows))
      for (ContextId Id : Members[Side])
        RowOf[Id] = Index;
    for (uint64_t Index : RowOf)
      To.add(Index);
  };
  AddRows(Site, Sites);
  AddRows(Twin, Twins);
  for (int64_t Index : Shared.add(R))
    Stack.addSigned(Index - std::exchange(LastStack, Index));
  for (const HintDecision &Each : decisionsOf(R, Bins))
    Verdicts.add(Decisions.intern({Each.Kind, Each.Cause}));
  for (ContextId Id : P.Contexts.ids()) {
    Sides.add(Side);
    addFigures(R, Id);
  }
}

static void writeColumn(json::OStream &J, StringRef Key, const Column &Items) {
  J.attributeBegin(Key);
  J.rawValue(Items.text());
  J.attributeEnd();
}

void ContextTable::write(json::OStream &J) const {
  writeColumn(J, "stack", Stack);
  writeColumn(J, "site", Site);
  writeColumn(J, "side", Sides);
  writeColumn(J, "twin", Twin);
  writeColumn(J, "class", Class);
  writeColumn(J, "presets", Presets);
  writeColumn(J, "nearMiss", NearMiss);
  writeColumn(J, "marks", MarkBits);
  writeColumn(J, "verdict", Verdicts);
  writeColumn(J, "lifetime", Lifetime);
  writeColumn(J, "density", Density);
  writeColumn(J, "byteFactor", ByteFactor);
  writeColumn(J, "histogram", Histogram);
  J.attributeArray("values", [&] {
    for (const Column &Amounts : Values)
      J.rawValue(Amounts.text());
  });
}

static std::string tablesText(const ContextTable &Contexts,
                              const SharedStacks &Shared) {
  Column Callers;
  Column Chains;
  for (auto [Index, Each] : llvm::enumerate(Shared.Stacks)) {
    Callers.add(Index - Each.Caller);
    Chains.add(Each.Chain);
  }
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  json::OStream J(OS);
  J.object([&] {
    J.attributeObject("stacks", [&] {
      writeColumn(J, "caller", Callers);
      writeColumn(J, "chain", Chains);
    });
    J.attributeObject("contexts", [&] { Contexts.write(J); });
  });
  return Text;
}

void writeContexts(json::OStream &J, ArrayRef<PageSide> Sides,
                   ArrayRef<PageRow> Sites, ArrayRef<PageRow> Twins,
                   SharedStacks &Shared, Binaries &Bins) {
  ContextTable Contexts;
  for (auto [Index, Side] : llvm::enumerate(Sides))
    Contexts.add(Side.R, Index, Sites, Twins, Shared, Bins);
  std::string Text = tablesText(Contexts, Shared);
  J.attribute("fingerprint",
              formatStr("{0:x-8}", llvm::xxh3_64bits(Text) >> 32));
  J.attribute("tables", llvm::encodeBase64(gzip(Text)));

  J.attributeArray("marks", [&] {
    for (const Mark &Each : allMarks())
      J.value(json::Object{{"word", Each.Word},
                           {"before", json::Array(Each.Before)},
                           {"text", Each.Text}});
  });
  J.attributeArray("verdicts", [&] {
    if (!allHave(Sides, HintFields))
      return;
    for (auto [Is, Why] : Contexts.Decisions.values())
      J.value(json::Object{{"name", nameOf(Is)}, {"text", meaningOf(Is, Why)}});
  });
}

} // namespace memprof::detail
