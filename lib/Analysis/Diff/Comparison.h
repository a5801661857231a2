// What changed between two profiles.
#pragma once

#include "Analysis/Diff/Matching.h"

namespace memprof::detail {

enum class Status : uint8_t {
  Grew,
  Shrank,
  Appeared,
  Vanished,
  Changed, ///< In bytes, count or class, but not in the metric.
  Unchanged,
};

/// "grew" and so on.
StringRef nameOf(Status What);

/// Figures before and after. A side that is missing has no contexts.
struct Delta {
  void add(RowPair Pair);

  Figures Old;
  Figures New;
};

struct Change {
  const Figures &before() const;
  const Figures &after() const;
  /// The new row, or the old one if it vanished.
  const Row &row() const { return Pair.New ? *Pair.New : *Pair.Old; }

  RowPair Pair;
  Status What = Status::Unchanged;
  bool ChangedClass = false;
};

class Comparison {
public:
  /// Both reports must have the same options, and outlive this. A \p Count of 0
  /// shows every row that differs.
  Comparison(const Report &Old, const Report &New, GroupBy By, size_t Count);

  /// The report that Change::row() is of.
  const Report &reportOf(const Change &C) const {
    return C.Pair.New ? New : Old;
  }
  RowTitle titleOf(const Change &C) const {
    return detail::titleOf(reportOf(C), By, C.row().At);
  }
  /// "cold -> notcold" if the class changed, and "missing library".
  std::vector<std::string> marksOf(const Change &C) const;
  bool has(Metric Which) const { return Old.has(Which) && New.has(Which); }

  /// The lines above a table, after the totals: runs, preset and filters.
  std::vector<std::string> summary() const;
  /// "1 grew, 0 shrank, ...", of all the rows that differ.
  std::string tally() const;
  /// Whole sentences on why the sides may not be comparable. Each has its own
  /// caveatsOf too.
  std::vector<Message> warnings() const;
  /// For beneath a table: those, and what its figures and their signs mean.
  std::vector<Message> notes() const;

  const Report &Old;
  const Report &New;
  GroupBy By;
  Metric Measure;
  std::vector<Metric> Others; ///< Bytes and count, where known and not Measure.

  std::vector<Change> Shown; ///< The greatest change first.
  Delta Rest;                ///< The other rows that differ.
  size_t RestRows = 0;
  Delta Same;
  size_t SameRows = 0;

private:
  Change judge(RowPair Pair) const;

  RowMatching Rows;
  std::array<size_t, static_cast<size_t>(Status::Unchanged)> Counts{};
  size_t ClassChanges = 0;
};

/// "+1.50 KiB", or "0".
std::string formatChange(Metric Measure, uint64_t Old, uint64_t New);

/// "+1.50 KiB (+12.5%)".
std::string describeChange(Metric Measure, uint64_t Old, uint64_t New);

} // namespace memprof::detail
