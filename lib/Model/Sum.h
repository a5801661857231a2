// Summing the contexts whose frames are equal.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

enum class FrameEquality : uint8_t {
  /// What clang compares: function, masked line offset, column and inlining.
  Compiler,
  /// Also module, file and line. Addresses without a line stay apart.
  Source,
};

void sumEqualContexts(Profile &P, FrameEquality Equality, unsigned Threads);

/// Leaves one of each record, alloc site, call site and data access record.
void dropRepeatedSites(Profile &P);

/// Cuts line offsets to the 16 bits that clang keeps of its own.
void maskLineOffsets(Profile &P);

} // namespace memprof::detail
