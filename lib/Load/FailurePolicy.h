// What a bad input does to a run.
#pragma once

#include "Formats/Identify.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

enum class FailureMode : uint8_t {
  Any,  ///< One bad input fails the run.
  All,  ///< Bad inputs are skipped, unless all are bad.
  Warn, ///< Bad inputs are skipped.
};

/// Is told the fate of each input.
class FailurePolicy {
public:
  FailurePolicy(FailureMode Mode, Diagnostics &Diag) : Mode(Mode), Diag(Diag) {}

  void accept(size_t Count = 1) { Accepted += Count; }
  /// A directory holds it, and it is no profile.
  void passOver(const std::string &Path, FileKind Kind);
  /// Skips a bad input with a warning, or passes its failure on.
  Error tolerate(Error Err);
  /// Skips an input with a warning, whatever the mode.
  void skip(Error Err);
  /// Fails if too little was accepted.
  Error finish();

private:
  FailureMode Mode;
  Diagnostics &Diag;
  size_t Accepted = 0;
  size_t Skipped = 0;
  std::vector<std::string> Others;
  /// Binaries belong beside their profiles, and are worth no note.
  std::vector<std::string> Binaries;
};

} // namespace memprof::detail
