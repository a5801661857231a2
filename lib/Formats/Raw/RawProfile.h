// Converts a raw dump to a Profile. Its stacks are pairs of module and address,
// and are not yet symbolized.
#pragma once

#include "Formats/Raw/RawReader.h"
#include "Formats/ReadOptions.h"

namespace memprof::detail {

/// One context for each stack id that has a MIB, in order of first appearance.
Profile profileOf(const RawDump &Dump, const ReadOptions &Options);

} // namespace memprof::detail
