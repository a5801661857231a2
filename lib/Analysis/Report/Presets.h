// Ready-made selections of contexts.
#pragma once

#include "Analysis/Report/Figures.h"

namespace memprof::detail {

enum class Preset : uint8_t { All, Cold, NeverAccessed, ShortLived, Tiny };

/// The limits of two presets, in milliseconds and in bytes.
inline constexpr unsigned ShortLifetime = 1;
inline constexpr unsigned TinySize = 64;

/// The preset's name on the command line and in JSON.
StringRef nameOf(Preset Only);
FieldSet fieldsOf(Preset Only);
/// The metric to rank by, unless the user names one.
Metric metricOf(Preset Only);

bool accepts(Preset Only, const Mib &Stats, AllocClass Class);

} // namespace memprof::detail
