// Pairing the rows of two profiles, which may be of different builds.
#pragma once

#include "Analysis/Report/Rows.h"

namespace memprof::detail {

/// A row before and after. One of the two may be missing.
struct RowPair {
  const Row *Old = nullptr;
  const Row *New = nullptr;
};

/// Every row of both reports, each in one pair. For GroupBy::Context, a row is
/// all the contexts that have one sequence of function names.
class RowMatching {
public:
  RowMatching(const Report &Old, const Report &New, GroupBy By);
  RowMatching(const RowMatching &) = delete;

  ArrayRef<RowPair> pairs() const { return Pairs; }

private:
  std::vector<Row> OldRows;
  std::vector<Row> NewRows;
  std::vector<RowPair> Pairs;
};

} // namespace memprof::detail
