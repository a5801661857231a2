// The dumps of raw profiles, with nothing summed or symbolized.
#pragma once

#include "Load/Load.h"
#include "Load/ProfileFile.h"

namespace memprof {

struct RawFiles {
  std::vector<ProfileFile> Files;
  std::vector<RawDump> Dumps; ///< They point into Files.
};

Expected<RawFiles> loadRawFiles(ArrayRef<Input> Inputs, FailureMode OnFailure,
                                Diagnostics &Diag);

} // namespace memprof
