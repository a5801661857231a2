// Histograms, charged to the fields of types.
#pragma once

#include "Analysis/Fields/BlockTypes.h"
#include "Analysis/Report/Rows.h"

#include <deque>

namespace memprof::detail {

struct FieldUse {
  /// The sum of the cells that the field touches.
  uint64_t Accesses = 0;
  /// The bytes from its start to the end of its last cell with an access.
  uint64_t Reach = 0;
  // Where the runtime's limits may apply.
  bool IsShared = false;       ///< Another field lies in one of its cells.
  bool MayHaveStopped = false; ///< At CellLimit.
  bool MayBeStale = false;     ///< It has accesses in a block's last cell.
  /// It has none, but a 16-byte access may have counted in the cell before.
  bool FollowsAccess = false;
};

struct TypeSite {
  RowTitle Title;
  TypeSource Source = TypeSource::New;
  /// The node or cookie that the objects come with; else null.
  const Layout *Within = nullptr;
  uint64_t Bytes = 0;
  uint64_t Allocations = 0;
};

struct TypeUse {
  const Layout *Shape = nullptr;
  uint64_t Bytes = 0; ///< Without those of its elements.
  uint64_t Objects = 0;
  uint64_t Accesses = 0;        ///< Each cell counted once.
  double Weight = 0;            ///< Its part of the report's metric.
  std::vector<FieldUse> Fields; ///< For each of the shape's slots.
  std::vector<TypeSite> Sites;  ///< The most bytes first.
};

/// Sums contexts by type. All figures are sums over the runs.
class FieldCounter {
public:
  explicit FieldCounter(const Report &R) : R(R) {}

  /// \p Block has a shape. Returns the bytes that it accounts for: all but
  /// those that the runtime counts for empty arrays.
  uint64_t add(ContextId Id, const BlockType &Block);
  /// The greatest weight first.
  std::vector<TypeUse> finish() &&;

private:
  using Form = std::tuple<const Layout *, const Layout *, bool>;
  struct Histogram {
    std::vector<uint64_t> Cells;
    std::vector<uint8_t> Flags;
  };
  struct Amount {
    uint64_t Allocations = 0;
    uint64_t Objects = 0;
    uint64_t Bytes = 0;
    double Weight = 0;
  };
  class CellMapper;

  TypeUse &useOf(const Layout &Shape);
  void credit(const Layout &Shape, uint64_t Objects, uint64_t Bytes,
              const Amount &Of, TypeSite Site);

  const Report &R;
  /// By form and greatest size.
  std::map<std::pair<Form, uint64_t>, Histogram> Histograms;
  /// By form and site; in order of appearance, as addresses must decide
  /// nothing.
  std::map<std::tuple<Form, TypeSource, LocationId, uint32_t>, size_t>
      AmountIndex;
  std::vector<Amount> Amounts;
  std::map<const Layout *, size_t> UseIndex;
  std::deque<TypeUse> Uses;
};

} // namespace memprof::detail
