// Reads a heap table into the model. HeapTableFormat.h describes the file.
#pragma once

#include "Formats/HeapTable/HeapTableFormat.h"
#include "Model/Profile.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

/// Whether \p Bytes start with the magic number of a heap table.
bool isHeapTable(StringRef Bytes);

/// Returns the header, unchecked, if \p Bytes start with a whole one of the
/// version that we read.
std::optional<heaptable::Header> peekHeapTable(StringRef Bytes);

/// Returns a profile whose stacks are addresses, as a raw profile's are.
/// \p Bytes must not change meanwhile.
Expected<Profile> readHeapTable(StringRef Bytes, Diagnostics &Diag);

} // namespace memprof::detail
