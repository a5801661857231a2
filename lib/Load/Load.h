// Paths in, Profile out: the one place that orders the stages.
#pragma once

#include "Load/Inputs.h"
#include "Symbolize/BinaryFinder.h"
#include "memprof/Symbolizer.h"

namespace memprof {

/// What the profile is loaded for. All but Report give the compiler view.
enum class Purpose : uint8_t {
  Show,     ///< One input as it is; several summed.
  Stable,   ///< Equal contexts summed.
  Merge,    ///< Line offsets masked, and equal contexts summed.
  Verbatim, ///< Every input's contexts as they are.
  Report,   ///< The full view, with equal contexts summed.
};

enum class FailureMode : uint8_t {
  Any,  ///< One bad input fails the run.
  All,  ///< Bad inputs are skipped, unless all are bad.
  Warn, ///< Bad inputs are skipped.
};

struct LoadOptions {
  std::vector<Input> Inputs;
  Purpose For = Purpose::Show;
  FailureMode OnFailure = FailureMode::Any;
  unsigned Threads = 1;

  SearchOptions Search;
  /// Also look for binaries beside the inputs and in the current directory.
  bool SearchNearby = false;
  Symbolizer *CustomSymbolizer = nullptr;

  std::vector<std::string> Functions;
  std::vector<std::string> FunctionsFrom;
  std::string RemappingFile;
  std::string Target;
  /// Whether to name, from the binaries, the functions of indexed inputs even
  /// if no rule needs their names.
  bool WantNames = true;

  bool writesIndexed() const {
    return For == Purpose::Merge || For == Purpose::Verbatim;
  }
};

Expected<Profile> loadProfile(const LoadOptions &Options, Diagnostics &Diag);

/// The ELF virtual addresses that the inputs have in the first named binary.
Expected<std::vector<uint64_t>> loadAddresses(const LoadOptions &Options,
                                              Diagnostics &Diag);

} // namespace memprof
