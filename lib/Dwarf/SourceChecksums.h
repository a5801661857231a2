// The checksums that DWARF 5 records of source files.
#pragma once

#include "Dwarf/Binaries.h"

#include "llvm/ADT/StringMap.h"

#include <array>
#include <map>
#include <optional>

namespace memprof::detail {

/// An MD5.
using Checksum = std::array<uint8_t, 16>;

/// \p Path without "." and "..", which units spell as they like.
std::string withoutDots(StringRef Path);

class SourceChecksums {
public:
  explicit SourceChecksums(Binaries &Bins) : Bins(Bins) {}

  /// That of \p Path, as the unit that holds \p Address of \p M saw it.
  std::optional<Checksum> find(const Module &M, uint64_t Address,
                               StringRef Path);

private:
  Binaries &Bins;
  /// By the debug file, and the offset of the unit.
  std::map<std::pair<const ElfFile *, uint64_t>, llvm::StringMap<Checksum>>
      Units;
};

} // namespace memprof::detail
