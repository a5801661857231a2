// Reads an indexed profile with MemProf version 0 to 4 into a Profile.
#pragma once

#include "Model/Profile.h"

#include "Formats/ReadOptions.h"
#include "Support/Error.h"

namespace memprof::detail {

/// With Options.Wanted, reads only the records of those GUIDs, through the
/// file's hash table, and touches nothing that they do not refer to.
Expected<Profile> readIndexed(StringRef Bytes, const ReadOptions &Options);

} // namespace memprof::detail
