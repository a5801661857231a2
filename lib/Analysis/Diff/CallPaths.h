// Finds which context of an old profile is which context of a new one.
#pragma once

#include "Analysis/Diff/Matching.h"

namespace memprof::detail {

/// Numbers the contexts of both reports, so that those with the same call path
/// get the same number. A call path is a sequence of calls, not only of
/// functions: two calls of g() in f() make two paths, although they may have
/// moved to other lines between the builds. Contexts are paired only within
/// one pair of \p Sites.
std::array<Table<ContextId, uint32_t>, 2>
numberCallPaths(const Report &Old, const Report &New, ArrayRef<RowPair> Sites);

} // namespace memprof::detail
