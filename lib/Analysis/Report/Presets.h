// Ready-made selections of contexts.
#pragma once

#include "Analysis/Report/Figures.h"

namespace memprof::detail {

enum class Preset : uint8_t { All, Cold, NeverAccessed, ShortLived, Tiny };

/// "never-accessed" and so on.
StringRef nameOf(Preset Only);
/// "Tiny (mean size at most 64 B)".
std::string describe(Preset Only, const Thresholds &Limits);
FieldSet fieldsOf(Preset Only);
/// What to rank by, unless the user says.
Metric metricOf(Preset Only);

bool accepts(Preset Only, const Mib &Stats, AllocClass Class);

} // namespace memprof::detail
