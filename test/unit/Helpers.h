// Profiles in and out of memory, for the unit tests.
#pragma once

#include "MemoryLoad.h"

#include "Formats/Raw/RawWriter.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace memprof::detail {

Mib mibOf(std::initializer_list<std::pair<Field, uint64_t>> Values);

std::string rawBytes(ArrayRef<DumpDraft> Dumps);

template <typename T> T orThrow(Expected<T> Value) {
  if (!Value)
    throw std::runtime_error(llvm::toString(Value.takeError()));
  return std::move(*Value);
}

/// Reads one file of any format, and binds or symbolizes nothing.
Profile read(StringRef Bytes);
/// The message with which \p Bytes are refused, or "accepted".
std::string refusalOf(StringRef Bytes);

template <typename Recipe> auto load(Recipe Load, ArrayRef<std::string> Files) {
  return orThrow(MemoryLoad(Files).run(Load));
}

/// What `merge` writes.
std::string merged(ArrayRef<std::string> Files,
                   const IndexedOptions &Options = {});

} // namespace memprof::detail
