#include "Analysis/Report/Presets.h"

#include "Analysis/Report/Units.h"
#include "Support/Error.h"

namespace memprof::detail {

/// The runtime's clock ticks in milliseconds.
static constexpr unsigned ShortLifetime = 1;
static constexpr unsigned TinySize = 64;

StringRef nameOf(Preset Only) {
  static constexpr std::array Names = {"all", "cold", "never-accessed",
                                       "short-lived", "tiny"};
  return Names[static_cast<size_t>(Only)];
}

std::string describe(Preset Only, const Thresholds &Limits) {
  switch (Only) {
  case Preset::Cold:
    return formatStr("Cold (lifetime at least {0} s, density below {1})",
                     Limits.ColdLifetime, formatThreshold(Limits.ColdDensity));
  case Preset::NeverAccessed:
    return "Never accessed by instrumented code";
  case Preset::ShortLived:
    return formatStr("Short-lived (mean lifetime at most {0} ms)",
                     ShortLifetime);
  case Preset::Tiny:
    return formatStr("Tiny (mean size at most {0} B)", TinySize);
  case Preset::All:
    break;
  }
  return "All";
}

FieldSet fieldsOf(Preset Only) {
  static constexpr std::array<FieldSet, 5> Needs = {
      FieldSet(), ClassFields, FieldSet{Field::TotalAccessCount},
      LifetimeFields, FieldSet{Field::AllocCount, Field::TotalSize}};
  return Needs[static_cast<size_t>(Only)];
}

Metric metricOf(Preset Only) {
  return Only == Preset::ShortLived || Only == Preset::Tiny ? Metric::Count
                                                            : Metric::Bytes;
}

bool accepts(Preset Only, const Mib &Stats, AllocClass Class) {
  switch (Only) {
  case Preset::Cold:
    return Class == AllocClass::Cold;
  case Preset::NeverAccessed:
    return !Stats[Field::TotalAccessCount];
  case Preset::ShortLived:
    return Stats.mean(Field::TotalLifetime) <= ShortLifetime;
  case Preset::Tiny:
    return Stats.mean(Field::TotalSize) <= TinySize;
  case Preset::All:
    break;
  }
  return true;
}

} // namespace memprof::detail
