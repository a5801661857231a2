// Chooses between the two files that a recording has for each process.
#pragma once

#include "Load/Inputs.h"

namespace memprof::detail {

/// A recorded process leaves a heap table, "memprof.heap.ID", and usually also
/// the runtime's raw profile, "memprof.profraw.ID". Both describe the same
/// blocks, so only one of them may be read. This says which one.
enum class ProcessFile : uint8_t {
  /// The table, even if only the raw profile was named.
  HeapTable,
  /// The table if it is among the inputs, as it is when a directory is named.
  AsNamed,
  /// The raw profile, unless the process has not written one.
  RawProfile,
};

/// Whether \p Path has the name that a recording gives to a heap table.
bool hasHeapTableName(StringRef Path);

/// Returns \p Files with one file for each recorded process. Files that are no
/// part of a recording stay as they are.
std::vector<Input> chooseProcessFiles(std::vector<Input> Files,
                                      ProcessFile Preferred, Diagnostics &Diag);

} // namespace memprof::detail
