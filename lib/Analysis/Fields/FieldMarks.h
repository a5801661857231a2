// The limits of the runtime that may apply to a field's count.
#pragma once

#include "Analysis/Fields/FieldUse.h"

#include <set>

namespace memprof::detail {

struct FieldMark {
  char Letter;
  const char *Key; ///< For programs; null if they have a field of their own.
  bool (*Applies)(const Slot &, const FieldUse &);
  const char *Meaning;
};

ArrayRef<FieldMark> fieldMarks();

/// The letters of the marks that apply.
std::string lettersOf(const Slot &Each, const FieldUse &Use);

/// A sentence for each of \p Letters.
std::vector<std::string> explainLetters(const std::set<char> &Letters);

} // namespace memprof::detail
