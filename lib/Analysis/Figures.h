// What the reports measure, of one context or of many.
#pragma once

#include "Model/Classify.h"
#include "Model/Profile.h"

namespace memprof::detail {

enum class Metric : uint8_t { Bytes, Count, Accesses, ColdBytes };

inline constexpr std::array AllMetrics = {Metric::Bytes, Metric::Count,
                                          Metric::Accesses, Metric::ColdBytes};

inline constexpr FieldSet LifetimeFields = {Field::AllocCount,
                                            Field::TotalLifetime};
inline constexpr FieldSet DensityFields = {Field::AllocCount,
                                           Field::TotalLifetimeAccessDensity};
inline constexpr FieldSet ClassFields = LifetimeFields | DensityFields;

inline bool hasAll(FieldSet Present, FieldSet Wanted) {
  return (Wanted - Present).empty();
}

/// As --metric spells it.
StringRef nameOf(Metric Measure);
FieldSet fieldsOf(Metric Measure);
uint64_t valueOf(Metric Measure, const Mib &Stats, AllocClass Class);
std::string formatValue(Metric Measure, uint64_t Value);

/// Accesses per byte and second, of the mean allocation.
inline double densityOf(const Mib &Stats) {
  return Stats.mean(Field::TotalLifetimeAccessDensity) / 100;
}

/// A sum of contexts.
struct Figures {
  void add(const Context &C, AllocClass Class);
  void add(const Figures &Other);

  uint64_t operator[](Metric Measure) const;
  bool has(FieldSet Wanted) const { return hasAll(Stats.fields(), Wanted); }
  /// The class of all the contexts; else "mixed", or "unknown" for want of
  /// fields.
  StringRef className() const;

  Mib Stats;
  uint64_t ColdBytes = 0;
  uint64_t Contexts = 0;
  // How many of the contexts are so.
  uint64_t Cold = 0;
  uint64_t Hot = 0;
  uint64_t Malloc = 0;
  uint64_t Truncated = 0;
};

/// The sums of each \p Step neighbouring cells of a histogram.
std::vector<uint64_t> foldCells(ArrayRef<uint64_t> Cells, size_t Step);

/// The least power of two for which foldCells gives at most \p Most cells.
size_t foldingStep(size_t Cells, size_t Most);

} // namespace memprof::detail
