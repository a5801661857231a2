#include "Model/Mib.h"

#include "Support/HashIndex.h"

namespace memprof::detail {

using Wide = __uint128_t;
static constexpr Wide MaxWide = (Wide{1} << 96) - 1;

std::optional<Field> findField(llvm::StringRef Name) {
  for (const FieldInfo &Info : FieldTable)
    if (Info.Name == Name)
      return Info.Id;
  return std::nullopt;
}

std::string FieldSet::names() const {
  std::string Names;
  for (const FieldInfo &Info : FieldTable)
    if (contains(Info.Id))
      Names.append(Names.empty() ? "" : ", ").append(Info.Name);
  return Names;
}

inline Wide Mib::wide(Field F) const {
  int Slot = carrySlot(F);
  return (Slot < 0 ? 0 : Wide{Carries[Slot]} << 64) |
         Low[static_cast<size_t>(F)];
}

inline void Mib::setWide(Field F, Wide Value) {
  int Slot = carrySlot(F);
  Value = std::min<Wide>(Value, Slot < 0 ? UINT64_MAX : MaxWide);
  Low[static_cast<size_t>(F)] = static_cast<uint64_t>(Value);
  if (Slot >= 0)
    Carries[Slot] = static_cast<uint32_t>(Value >> 64);
}

double Mib::mean(Field F) const {
  Wide Count = wide(Field::AllocCount);
  return Count ? static_cast<double>(wide(F)) / static_cast<double>(Count) : 0;
}

void Mib::add(const Mib &Other) {
  // Unrolled, the table folds away into straight-line code.
#pragma GCC unroll 32
  for (size_t I = 0; I < FieldTable.size(); ++I) {
    const FieldInfo &Info = FieldTable[I];
    if (Info.Rule == MergeRule::Sum)
      setWide(Info.Id, wide(Info.Id) + Other.wide(Info.Id));
    else if (Info.Rule == MergeRule::Min)
      Low[I] = std::min(Low[I], Other.Low[I]);
    else
      Low[I] = std::max(Low[I], Other.Low[I]);
  }
  if (Present == Other.Present)
    return;
  Present = Present & Other.Present;
  for (const FieldInfo &Info : FieldTable)
    if (!has(Info.Id))
      setWide(Info.Id, 0);
}

void Mib::scale(uint64_t Weight) {
  for (const FieldInfo &Info : FieldTable) {
    if (Info.Rule != MergeRule::Sum)
      continue;
    Wide Product = 0;
    bool Overflow = __builtin_mul_overflow(wide(Info.Id), Weight, &Product);
    setWide(Info.Id, Overflow ? MaxWide : Product);
  }
}

bool Mib::fits(FieldSet Fields) const {
  bool Fits = true;
#pragma GCC unroll 32
  for (const FieldInfo &Info : FieldTable) {
    // A 64-bit sum that stands at its maximum has saturated.
    bool Saturated = Info.Rule == MergeRule::Sum && carrySlot(Info.Id) < 0 &&
                     wide(Info.Id) == UINT64_MAX;
    if (wide(Info.Id) > Info.max() || Saturated)
      Fits &= !Fields.contains(Info.Id);
  }
  return Fits;
}

Mib Mib::fitted() const {
  constexpr std::array Totals = {Field::TotalLifetime,
                                 Field::TotalLifetimeAccessDensity,
                                 Field::TotalAccessDensity};
  Mib Fit = *this;
  if (Wide Count = wide(Field::AllocCount)) {
    Wide Kept = std::min<Wide>(Count, UINT32_MAX);
    for (Field Total : Totals)
      if (wide(Total) > UINT64_MAX)
        Kept = std::clamp<Wide>(UINT64_MAX / ((wide(Total) - 1) / Count + 1), 1,
                                Kept);
    Fit.setWide(Field::AllocCount, Kept);
    if (Kept != Count)
      for (Field Total : Totals)
        Fit.setWide(Total, wide(Total) * Kept / Count);
  }
  for (const FieldInfo &Info : FieldTable)
    Fit.setWide(Info.Id, std::min<Wide>(Fit.wide(Info.Id), Info.max()));
  return Fit;
}

uint64_t Mib::hash() const {
  uint64_t Hash = 0;
  for (uint64_t Value : Low)
    Hash = hashWord(Value, Hash);
  return Hash;
}

void estimateDensities(Mib &Stats) {
  // The runtime's own formulas and units, applied to the means.
  double Density = Stats.mean(Field::TotalAccessCount) * 100 /
                   std::max(Stats.mean(Field::TotalSize), 1.0);
  double PerSecond =
      Density * 1000 / std::max(Stats.mean(Field::TotalLifetime), 1.0);
  auto Count = static_cast<double>(Stats[Field::AllocCount]);
  auto Set = [&](Field F, double Value) {
    Stats.set(F, Value < static_cast<double>(infoOf(F).max())
                     ? static_cast<uint64_t>(Value)
                     : infoOf(F).max());
  };
  Set(Field::TotalAccessDensity, Density * Count);
  Set(Field::MinAccessDensity, Density);
  Set(Field::MaxAccessDensity, Density);
  Set(Field::TotalLifetimeAccessDensity, PerSecond * Count);
  Set(Field::MinLifetimeAccessDensity, PerSecond);
  Set(Field::MaxLifetimeAccessDensity, PerSecond);
}

} // namespace memprof::detail
