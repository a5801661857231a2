// Decides whether a bad input is skipped or fails the command.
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

/// The caller reports each input here as accepted, ignored or bad.
class FailurePolicy {
public:
  FailurePolicy(FailureMode Mode, Diagnostics &Diag) : Mode(Mode), Diag(Diag) {}

  void accept(size_t Count = 1) { Accepted += Count; }
  /// Notes a file that was found in a directory and is not a profile.
  void ignore(const std::string &Path, FileKind Kind);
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
  /// Binaries belong beside their profiles, so the note leaves them out.
  std::vector<std::string> Binaries;
};

} // namespace memprof::detail
