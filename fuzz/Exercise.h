// What the fuzz targets do with whatever a parser accepts.
#pragma once

#include "Model/Profile.h"
#include "Support/InputFile.h"

namespace memprof::detail {

/// An aligned copy, as a file's content would be, with ASan's guard behind it.
FileBytes fileOf(const uint8_t *Data, size_t Size);

/// Reads \p File as any input is read. If that works, prints and writes the
/// profile, and aborts unless what was written reads back the same.
void exerciseProfile(FileBytes File);

/// Aborts with \p Claim unless it \p Holds.
void require(bool Holds, const char *Claim);

} // namespace memprof::detail
