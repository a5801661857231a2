#include "Analysis/Report/Figures.h"

#include "Analysis/Report/Accuracy.h"
#include "Analysis/Report/Units.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

StringRef nameOf(Metric Measure) {
  static constexpr std::array<llvm::StringLiteral, AllMetrics.size()> Names = {
      "bytes", "count", "accesses", "cold-bytes", "live"};
  return Names[static_cast<size_t>(Measure)];
}

StringRef headingOf(Metric Measure) {
  static constexpr std::array<llvm::StringLiteral, AllMetrics.size()> Headings =
      {"Bytes", "Allocs", "Accesses", "Cold", "Live"};
  return Headings[static_cast<size_t>(Measure)];
}

static Field summedField(Metric Measure) {
  if (Measure == Metric::Count)
    return Field::AllocCount;
  return Measure == Metric::Accesses ? Field::TotalAccessCount
                                     : Field::TotalSize;
}

FieldSet fieldsOf(Metric Measure) {
  if (Measure == Metric::Live)
    return LiveFields;
  return Measure == Metric::ColdBytes ? HintFields
                                      : FieldSet{summedField(Measure)};
}

uint64_t valueOf(Metric Measure, const Context &C, AllocClass Class) {
  if (Measure == Metric::Live)
    return C.Live < 0x1p64 ? static_cast<uint64_t>(C.Live) : UINT64_MAX;
  if (Measure == Metric::ColdBytes && Class != AllocClass::Cold)
    return 0;
  return C.Stats[summedField(Measure)];
}

std::string formatValue(Metric Measure, uint64_t Value) {
  return summedField(Measure) == Field::TotalSize ? formatBytes(Value)
                                                  : formatCount(Value);
}

/// The runtime sums densities by allocation. Where sizes differ, its other sums
/// tell how far that is from the mean by byte: exactly, if lifetimes are equal.
static double densityOfBytes(const Mib &Stats) {
  double ByAllocation = Stats.mean(Field::TotalAccessDensity) / 100;
  if (Stats[Field::MinSize] == Stats[Field::MaxSize] || ByAllocation <= 0 ||
      !Stats[Field::TotalSize] || !Stats.has(Field::TotalAccessCount))
    return densityOf(Stats);
  double ByByte = static_cast<double>(Stats[Field::TotalAccessCount]) /
                  static_cast<double>(Stats[Field::TotalSize]);
  return densityOf(Stats) * ByByte / ByAllocation;
}

Figures Figures::of(const Context &C, AllocClass Class) {
  auto Bytes = static_cast<double>(C.Stats[Field::TotalSize]);
  return {.Stats = C.Stats,
          .ColdBytes = valueOf(Metric::ColdBytes, C, Class),
          .Live = valueOf(Metric::Live, C, Class),
          .ByteLifetime = Bytes * C.Stats.mean(Field::TotalLifetime),
          .ByteDensity = Bytes * densityOfBytes(C.Stats),
          .Contexts = 1,
          .Cold = Class == AllocClass::Cold,
          .Hot = Class == AllocClass::Hot,
          .Malloc = C.AllocatedBy == Allocator::Malloc,
          .Truncated = C.Truncated,
          .Inherited = mayHaveInherited(C),
          .Capped = mayBeCapped(C),
          .EstimatedLive = hasEstimatedLive(C)};
}

void Figures::add(const Figures &Other) {
  if (!Contexts)
    Stats = Other.Stats;
  else if (Other.Contexts)
    Stats.add(Other.Stats);
  ColdBytes = llvm::SaturatingAdd(ColdBytes, Other.ColdBytes);
  Live = llvm::SaturatingAdd(Live, Other.Live);
  LostBytes = llvm::SaturatingAdd(LostBytes, Other.LostBytes);
  ByteLifetime += Other.ByteLifetime;
  ByteDensity += Other.ByteDensity;
  Runs = std::max(Runs, Other.Runs);
  Contexts += Other.Contexts;
  Cold += Other.Cold;
  Hot += Other.Hot;
  Malloc += Other.Malloc;
  Truncated += Other.Truncated;
  Inherited += Other.Inherited;
  Capped += Other.Capped;
  EstimatedLive += Other.EstimatedLive;
  MissingLibrary += Other.MissingLibrary;
  LostCallers += Other.LostCallers;
}

uint64_t Figures::sumOf(Metric Measure) const {
  if (Measure == Metric::Live)
    return Live;
  return Measure == Metric::ColdBytes ? ColdBytes : Stats[summedField(Measure)];
}

uint64_t Figures::perRun(uint64_t Sum) const {
  return Runs == 1 ? Sum : llvm::divideNearest(Sum, Runs);
}

/// A sum of sizes that is 0, or has stopped, is no weight.
static bool hasWeight(const Mib &Stats) {
  return Stats[Field::TotalSize] && Stats[Field::TotalSize] != UINT64_MAX;
}

double Figures::lifetime() const {
  return hasWeight(Stats)
             ? ByteLifetime / static_cast<double>(Stats[Field::TotalSize])
             : Stats.mean(Field::TotalLifetime);
}

double Figures::density() const {
  return hasWeight(Stats)
             ? ByteDensity / static_cast<double>(Stats[Field::TotalSize])
             : densityOf(Stats);
}

static std::string accessMarks(const Figures &Sum) {
  return std::string(Sum.Inherited ? "~" : "") + (Sum.Capped ? ">" : "");
}

std::string formatMarked(Metric Measure, const Figures &Sum) {
  std::string Text = formatValue(Measure, Sum[Measure]);
  if (Measure == Metric::Accesses)
    return accessMarks(Sum) + Text;
  return Measure == Metric::Live && Sum.EstimatedLive ? "~" + Text : Text;
}

std::string formatMarkedDensity(const Figures &Sum) {
  return accessMarks(Sum) + formatDensity(Sum.density());
}

StringRef Figures::className() const {
  if (!has(ClassFields))
    return "unknown";
  if (Cold == Contexts)
    return nameOf(AllocClass::Cold);
  if (Hot == Contexts)
    return nameOf(AllocClass::Hot);
  return Cold || Hot ? "mixed" : nameOf(AllocClass::NotCold);
}

std::vector<uint64_t> foldCells(ArrayRef<uint64_t> Cells, size_t Step) {
  std::vector<uint64_t> Folded(llvm::divideCeil(Cells.size(), Step));
  for (size_t I = 0; I < Cells.size(); ++I)
    Folded[I / Step] = llvm::SaturatingAdd(Folded[I / Step], Cells[I]);
  return Folded;
}

size_t foldingStep(size_t Cells, size_t Most) {
  return std::bit_ceil(llvm::divideCeil(Cells, Most));
}

} // namespace memprof::detail
