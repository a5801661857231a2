// Pairs old and new rows that have the same name but may have moved. The rows
// with one name are called a family.
#pragma once

#include "Analysis/Diff/Matching.h"

namespace memprof::detail {

struct Candidate {
  const Row *Group = nullptr;
  uint64_t Position = 0; ///< This changes if the code around it is edited.
  uint32_t Column = 0;   ///< This changes if its own line is edited.
  /// A hash of the name with its numbers, which tells two lambdas apart unless
  /// they were renumbered.
  uint64_t ExactName = 0;
  uint32_t Line = 0; ///< This only orders the lambdas of a function.
};

struct Family {
  std::vector<Candidate> Old;
  std::vector<Candidate> New;
};

/// Appends to \p Pairs one pair for each row of the family.
void pairFamily(Family &Rows, std::vector<RowPair> &Pairs);

} // namespace memprof::detail
