// What changed between two profiles.
#pragma once

#include "Analysis/Diff/Matching.h"

namespace memprof::detail {

enum class Status : uint8_t {
  Grew,
  Shrank,
  Appeared,
  Vanished,
  Changed, ///< Its bytes, count or class differ, but its metric does not.
  Unchanged,
};

/// The status's name in tables and in JSON.
StringRef nameOf(Status Kind);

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
  Status Kind = Status::Unchanged;
  bool ChangedClass = false;
};

class Comparison {
public:
  /// Both reports must have the same options, and outlive this. A \p Count of 0
  /// shows every row that differs.
  Comparison(const Report &Old, const Report &New, GroupBy By, size_t Count);

  /// Returns the report to which Change::row() belongs.
  const Report &reportOf(const Change &C) const {
    return C.Pair.New ? New : Old;
  }
  RowTitle titleOf(const Change &C) const {
    return detail::titleOf(reportOf(C), By, C.row().KeyFrame);
  }
  bool has(Metric Which) const { return Old.has(Which) && New.has(Which); }
  bool isAboutHints() const { return Old.isAboutHints() || New.isAboutHints(); }
  /// How many of the rows that differ have this status, shown or not.
  size_t rowsWith(Status Kind) const {
    return Counts[static_cast<size_t>(Kind)];
  }

  const Report &Old;
  const Report &New;
  GroupBy By;
  Metric Measure;
  /// The other metrics in which rows are compared: bytes and count.
  std::vector<Metric> Others;

  std::vector<Change> Shown; ///< The greatest change first.
  Delta Rest;                ///< The other rows that differ.
  size_t RestRows = 0;
  Delta Same;
  size_t SameRows = 0;
  size_t ClassChanges = 0;

private:
  Change compare(RowPair Pair) const;

  RowMatching Rows;
  std::array<size_t, static_cast<size_t>(Status::Unchanged)> Counts{};
};

} // namespace memprof::detail
