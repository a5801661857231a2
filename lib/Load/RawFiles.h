// The dumps of raw profiles, with nothing summed or symbolized.
#pragma once

#include "Formats/ProfileFile.h"
#include "Load/FailurePolicy.h"
#include "Load/Inputs.h"

namespace memprof::detail {

struct RawFiles {
  std::vector<ProfileFile> Files;
  std::vector<RawDump> Dumps; ///< They point into Files.
};

Expected<RawFiles> loadRawFiles(ArrayRef<Input> Inputs, FailureMode OnFailure,
                                Diagnostics &Diag);

} // namespace memprof::detail
