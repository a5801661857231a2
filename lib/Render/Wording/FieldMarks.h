// The letters that mark a field whose count a limit of the runtime may affect.
#pragma once

#include "Analysis/Fields/FieldUse.h"

#include <set>

namespace memprof::detail {

struct FieldMark {
  char Letter;
  const char *Key; ///< Its name in JSON, or null if it has a key of its own.
  bool (*Applies)(const Slot &, const FieldUse &);
  const char *Meaning;
};

ArrayRef<FieldMark> fieldMarks();

/// Returns the letters of the marks that apply to a field.
std::string lettersOf(const Slot &Each, const FieldUse &Use);

/// Returns a sentence for each of \p Letters.
std::vector<std::string> explainLetters(const std::set<char> &Letters);

} // namespace memprof::detail
