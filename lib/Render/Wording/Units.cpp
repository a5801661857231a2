#include "Render/Wording/Units.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <charconv>
#include <cmath>

namespace memprof::detail {

static std::string digits(double Value, std::chars_format Form, int Precision) {
  // Enough for 2^128, which no figure reaches.
  std::array<char, 48> Text{};
  std::to_chars(Text.data(), &Text.back(), Value, Form, Precision);
  return Text.data();
}

/// Three digits, or as many as come before the point.
static std::string significant(double Value) {
  int Decimals = (Value < 99.95) + (Value < 9.995);
  return digits(Value, std::chars_format::fixed, Decimals);
}

/// \p Units are for \p Step, its square, and so on.
static std::string scaled(double Value, double Step,
                          llvm::ArrayRef<const char *> Units) {
  Value /= Step;
  while (Value >= 999.5 && Units.size() > 1) {
    Value /= Step;
    Units = Units.drop_front();
  }
  return significant(Value) + Units.front();
}

static std::string thousands(double Value) {
  return scaled(Value, 1000, {"k", "M", "G", "T", "P", "E"});
}

static std::string fraction(double Value) {
  if (Value == std::floor(Value))
    return std::to_string(static_cast<uint64_t>(Value));
  if (Value < 1)
    return digits(Value, std::chars_format::general, 2);
  return significant(Value);
}

std::string formatBytes(uint64_t Bytes) {
  if (Bytes < 1024)
    return std::to_string(Bytes) + " B";
  return scaled(static_cast<double>(Bytes), 1024,
                {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"});
}

std::string formatCount(uint64_t Count) {
  return Count < 10000 ? std::to_string(Count)
                       : thousands(static_cast<double>(Count));
}

std::string formatLifetime(double Milliseconds) {
  if (Milliseconds > 0 && Milliseconds < 0.1)
    return "<0.1 ms";
  if (Milliseconds < 999.5)
    return fraction(Milliseconds) + " ms";
  // Seconds, however many: clang's threshold is in seconds.
  return significant(Milliseconds / 1000) + " s";
}

std::string formatThreshold(float Value) {
  return digits(static_cast<double>(Value), std::chars_format::general, 6);
}

std::string formatDensity(double Density) {
  return Density < 999.5 ? fraction(Density) : thousands(Density);
}

} // namespace memprof::detail
