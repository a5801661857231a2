// --assume-type, which `fields` and the HTML reports share.
#pragma once

#include "ReportFlags.h"

#include "Analysis/Fields/BlockTypes.h"

namespace memprof::detail {

struct AssumeTypeFlag {
  AssumeTypeFlag();

  /// Fails unless each value is a regular expression, "=" and a name.
  Expected<std::vector<AssumedType>> parse(Diagnostics &Diag) const;

  cl::list<std::string> Values;
};

} // namespace memprof::detail
