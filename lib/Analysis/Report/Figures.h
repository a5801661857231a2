// What the reports measure, of one context or of many.
#pragma once

#include "Model/Classify.h"
#include "Model/Profile.h"

namespace memprof::detail {

enum class Metric : uint8_t { Bytes, Count, Accesses, ColdBytes, Live };

inline constexpr std::array AllMetrics = {Metric::Bytes, Metric::Count,
                                          Metric::Accesses, Metric::ColdBytes,
                                          Metric::Live};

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
/// Of its column.
StringRef headingOf(Metric Measure);
FieldSet fieldsOf(Metric Measure);
/// Summed over the runs.
uint64_t valueOf(Metric Measure, const Context &C, AllocClass Class);
std::string formatValue(Metric Measure, uint64_t Value);

/// Accesses per byte and second, of the mean allocation.
inline double densityOf(const Mib &Stats) {
  return Stats.mean(Field::TotalLifetimeAccessDensity) / 100;
}

/// A sum of contexts. Report::figuresOf gives those of one.
struct Figures {
  /// Without what Report::figuresOf adds: the runs, and marks on the stack.
  static Figures of(const Context &C, AllocClass Class);
  void add(const Figures &Other);

  /// What a report shows: divided by Runs, and rounded.
  uint64_t operator[](Metric Measure) const { return perRun(sumOf(Measure)); }
  uint64_t sumOf(Metric Measure) const;
  uint64_t perRun(uint64_t Sum) const;

  /// In milliseconds. Like the density, it is a mean over the bytes, so that
  /// many small blocks do not speak for a few large ones.
  double lifetime() const;
  /// Accesses per byte and second.
  double density() const;

  bool has(FieldSet Wanted) const { return hasAll(Stats.fields(), Wanted); }
  /// The class of all the contexts; else "mixed", or "unknown" for want of
  /// fields.
  StringRef className() const;

  Mib Stats; ///< Like all the members, summed over the runs.
  uint64_t ColdBytes = 0;
  uint64_t Live = 0;
  uint64_t LostBytes = 0;  ///< Of the contexts with LostCallers.
  double ByteLifetime = 0; ///< The sum of each byte's lifetime.
  double ByteDensity = 0;
  uint64_t Runs = 1; ///< More only if figures are wanted for one run.

  uint64_t Contexts = 0;
  // How many of the contexts are so.
  uint32_t Cold = 0;
  uint32_t Hot = 0;
  uint32_t Malloc = 0;
  uint32_t Truncated = 0;
  uint32_t Inherited = 0;      ///< See mayHaveInherited.
  uint32_t Capped = 0;         ///< See mayBeCapped.
  uint32_t EstimatedLive = 0;  ///< See hasEstimatedLive.
  uint32_t MissingLibrary = 0; ///< Charged to the caller of one.
  uint32_t LostCallers = 0;    ///< In code without frame pointers.
};

/// The figure as a table shows it, after "~" if it is an estimate or may be
/// inherited, and ">" if it may have stopped at a histogram's limit.
std::string formatMarked(Metric Measure, const Figures &Sum);
std::string formatMarkedDensity(const Figures &Sum);

/// The sums of each \p Step neighbouring cells of a histogram.
std::vector<uint64_t> foldCells(ArrayRef<uint64_t> Cells, size_t Step);

/// The least power of two for which foldCells gives at most \p Most cells.
size_t foldingStep(size_t Cells, size_t Most);

} // namespace memprof::detail
