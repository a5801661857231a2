#include "Analysis/Figures.h"

#include "Analysis/Units.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

StringRef nameOf(Metric Measure) {
  static constexpr std::array<llvm::StringLiteral, AllMetrics.size()> Names = {
      "bytes", "count", "accesses", "cold-bytes"};
  return Names[static_cast<size_t>(Measure)];
}

static Field summedField(Metric Measure) {
  if (Measure == Metric::Count)
    return Field::AllocCount;
  return Measure == Metric::Accesses ? Field::TotalAccessCount
                                     : Field::TotalSize;
}

FieldSet fieldsOf(Metric Measure) {
  return Measure == Metric::ColdBytes ? HintFields
                                      : FieldSet{summedField(Measure)};
}

uint64_t valueOf(Metric Measure, const Mib &Stats, AllocClass Class) {
  if (Measure == Metric::ColdBytes && Class != AllocClass::Cold)
    return 0;
  return Stats[summedField(Measure)];
}

std::string formatValue(Metric Measure, uint64_t Value) {
  return summedField(Measure) == Field::TotalSize ? formatBytes(Value)
                                                  : formatCount(Value);
}

void Figures::add(const Context &C, AllocClass Class) {
  add({.Stats = C.Stats,
       .ColdBytes = valueOf(Metric::ColdBytes, C.Stats, Class),
       .Contexts = 1,
       .Cold = Class == AllocClass::Cold,
       .Hot = Class == AllocClass::Hot,
       .Malloc = C.Via == Allocator::Malloc,
       .Truncated = C.Truncated});
}

void Figures::add(const Figures &Other) {
  if (!Contexts)
    Stats = Other.Stats;
  else if (Other.Contexts)
    Stats.add(Other.Stats);
  ColdBytes = llvm::SaturatingAdd(ColdBytes, Other.ColdBytes);
  Contexts += Other.Contexts;
  Cold += Other.Cold;
  Hot += Other.Hot;
  Malloc += Other.Malloc;
  Truncated += Other.Truncated;
}

uint64_t Figures::operator[](Metric Measure) const {
  return Measure == Metric::ColdBytes ? ColdBytes : Stats[summedField(Measure)];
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
