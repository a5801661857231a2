// Hot and cold, as clang decides them.
#pragma once

#include "Model/Mib.h"

namespace memprof::detail {

enum class AllocClass : uint8_t { NotCold, Cold, Hot };

/// clang's defaults.
struct Thresholds {
  float ColdDensity = 0.05F;   ///< Accesses per byte per second.
  unsigned ColdLifetime = 200; ///< Seconds.
  unsigned HotDensity = 1000;  ///< Accesses per byte per second.
  bool UseHotHints = false;
};

/// Mirrors llvm::memprof::getAllocType. A context that lacks a deciding field,
/// or has unmeasured blocks, is not cold.
AllocClass classify(const Mib &Stats, const Thresholds &Limits);

/// Whether every block was measured, and none had an access.
inline bool wasNeverAccessed(const Mib &Stats) {
  return Stats.has(Field::TotalAccessCount) &&
         !Stats[Field::TotalAccessCount] && !Stats.unmeasured();
}

/// The value of clang's "memprof" attribute.
llvm::StringRef nameOf(AllocClass Class);

} // namespace memprof::detail
