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

/// A context that lacks a deciding field is not cold.
AllocClass classify(const Mib &Stats, const Thresholds &Limits);

/// The value of clang's "memprof" attribute.
llvm::StringRef nameOf(AllocClass Class);

} // namespace memprof::detail
