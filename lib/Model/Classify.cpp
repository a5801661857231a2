#include "Model/Classify.h"

namespace memprof::detail {

AllocClass classify(const Mib &Stats, const Thresholds &Limits) {
  if (!Stats[Field::AllocCount] || Stats.unmeasured() ||
      !Stats.has(Field::TotalLifetimeAccessDensity))
    return AllocClass::NotCold;
  if (Stats[Field::AllocCount] > UINT32_MAX ||
      Stats[Field::TotalLifetime] == UINT64_MAX ||
      Stats[Field::TotalLifetimeAccessDensity] == UINT64_MAX)
    if (Mib Fit = Stats.fitted(); Fit != Stats)
      return classify(Fit, Limits);

  // This uses float as clang does, so that a value right at a threshold gets
  // the same class.
  auto Mean = [&](Field F) {
    return static_cast<float>(Stats[F]) /
           static_cast<float>(Stats[Field::AllocCount]);
  };
  float Density = Mean(Field::TotalLifetimeAccessDensity) / 100;
  if (Density < Limits.ColdDensity && Stats.has(Field::TotalLifetime) &&
      Mean(Field::TotalLifetime) >=
          static_cast<float>(uint64_t{Limits.ColdLifetime} * 1000))
    return AllocClass::Cold;
  if (Limits.UseHotHints && Density > static_cast<float>(Limits.HotDensity))
    return AllocClass::Hot;
  return AllocClass::NotCold;
}

llvm::StringRef nameOf(AllocClass Class) {
  if (Class == AllocClass::NotCold)
    return "notcold";
  return Class == AllocClass::Cold ? "cold" : "hot";
}

} // namespace memprof::detail
