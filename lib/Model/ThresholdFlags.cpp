#include "Model/ThresholdFlags.h"

#include <charconv>

namespace memprof::detail {

std::string clang_flags::forThresholds(const Thresholds &Limits,
                                       llvm::StringRef Prefix) {
  std::string Flags;
  auto Add = [&](llvm::StringRef Name, auto Member) {
    if (Limits.*Member == Thresholds().*Member)
      return;
    // The shortest text that reads back as the same number.
    std::array<char, 32> Text{};
    std::to_chars(&Text.front(), &Text.back(), +(Limits.*Member));
    Flags.append(" ").append(Prefix).append(Name).append("=").append(
        Text.data());
  };
  Add("memprof-ave-lifetime-cold-threshold", &Thresholds::ColdLifetime);
  Add("memprof-lifetime-access-density-cold-threshold",
      &Thresholds::ColdDensity);
  Add("memprof-use-hot-hints", &Thresholds::UseHotHints);
  Add("memprof-min-ave-lifetime-access-density-hot-threshold",
      &Thresholds::HotDensity);
  return Flags;
}

} // namespace memprof::detail
