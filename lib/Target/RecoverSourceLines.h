// Finds the files and lines of frames that have only line offsets.
#pragma once

#include "Dwarf/Binaries.h"

namespace memprof::detail {

/// Uses the start line of each function in the named binaries. If several
/// functions share a name, their frames stay unchanged.
Error recoverSourceLines(Profile &P, Binaries &Bins);

} // namespace memprof::detail
