// The checksums that DWARF 5 records of source files.
#pragma once

#include "Dwarf/Binaries.h"

#include "llvm/ADT/StringMap.h"

#include <array>
#include <map>
#include <optional>

namespace memprof::detail {

/// The MD5 hash of a file.
using Checksum = std::array<uint8_t, 16>;

/// Returns \p Path without "." and "..", which differ from unit to unit.
std::string withoutDots(StringRef Path);

class SourceChecksums {
public:
  explicit SourceChecksums(Binaries &Bins) : Bins(Bins) {}

  /// Returns the checksum of \p Path in the unit that holds \p Address of \p M.
  std::optional<Checksum> find(const Module &M, uint64_t Address,
                               StringRef Path);

private:
  Binaries &Bins;
  /// The key is the debug file and the offset of the unit.
  std::map<std::pair<const ElfFile *, uint64_t>, llvm::StringMap<Checksum>>
      Units;
};

} // namespace memprof::detail
