// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>

namespace memprof::detail {

/// "512 B", "1.50 KiB", "12.0 MiB".
std::string formatBytes(uint64_t Bytes);

/// "9999", "12.3k", "1.20M".
std::string formatCount(uint64_t Count);

/// "0 ms", "0.25 ms", "1.20 s".
std::string formatLifetime(double Milliseconds);

/// "0", "0.05", "12.5", "3.40k".
std::string formatDensity(double Density);

/// As the user would have typed it: "0.05".
std::string formatThreshold(float Value);

} // namespace memprof::detail
