// Giving back their files and lines to frames that have only line offsets.
#pragma once

#include "Dwarf/Binaries.h"

namespace memprof::detail {

/// From where the named binaries say that each function starts. A name that
/// several functions share stays without.
Error recoverSourceLines(Profile &P, Binaries &Bins);

} // namespace memprof::detail
