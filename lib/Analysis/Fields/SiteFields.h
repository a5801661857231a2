// The fields of the blocks that some contexts allocate, for other reports.
#pragma once

#include "Analysis/Fields/FieldUse.h"

namespace memprof::detail {

/// Names come from the debug info as they are: see printable.
struct SiteFields {
  /// The type of the blocks; of those with the most bytes, if they differ.
  BlockType Block;
  /// Every context has that type, so it explains the sum of their histograms.
  bool IsUniform = false;
  /// Of all the contexts, the most bytes first; empty if none has a type. The
  /// fields of Types[I] are described by Types[I].Shape->Slots.
  std::vector<TypeUse> Types;

  /// The field at a byte of a block: "Price", "Part.Id", or "Item::Price"
  /// within a node. Empty for padding, for scalars, and unless IsUniform.
  std::string nameAt(uint64_t Offset) const;
  /// The distinct names of the fields in a range of bytes, by offset.
  std::vector<std::string> namesIn(uint64_t Begin, uint64_t End) const;
};

/// Never fails, and reads nothing for contexts without histograms. Keep one
/// \p Types for all calls; the result is good while it lives.
SiteFields fieldsOf(const Report &R, BlockTypes &Types,
                    ArrayRef<ContextId> Contexts);

} // namespace memprof::detail
