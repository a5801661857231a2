// Raw profiles as the runtime writes them: no binary needed, nothing summed.
#pragma once

#include "memprof/Result.h"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace memprof {

// Later releases may add members at the end of each of these structs.

/// An executable mapping of the process.
struct RawSegment {
  /// In lower-case hex; empty if there is none, as always before version 3.
  std::string BuildId{};
  uint64_t Start = 0;
  uint64_t End = 0;
  /// The load bias: a PC minus this is an ELF virtual address. Before version
  /// 3, the file offset of Start.
  uint64_t Offset = 0;
};

/// The statistics of the allocations made through one stack.
struct RawMib {
  uint64_t StackId = 0;
  /// By the names that `show --raw` prints, such as "AllocCount". A field that
  /// is left out is written as 0.
  std::map<std::string, uint64_t, std::less<>> Fields{};
  /// Accesses to each 8 bytes, from version 4. Version 5 rounds above 4095.
  std::vector<uint64_t> Histogram{};
};

struct RawStack {
  uint64_t Id = 0; ///< Unique in its dump.
  /// Return addresses minus 1, from the allocator outwards. None is 0.
  std::vector<uint64_t> PCs{};
};

/// What one call of __memprof_profile_dump, or a process's exit, wrote.
struct RawDump {
  unsigned Version = 5; ///< 1 to 5.
  std::vector<RawSegment> Segments{};
  std::vector<RawMib> Mibs{};
  std::vector<RawStack> Stacks{};
};

/// A plain value: read one or build one, change it, and write it.
struct RawFile {
  std::vector<RawDump> Dumps{};
  /// What reading found amiss, such as the program's output around a dump.
  std::vector<std::string> Messages{};

  /// Reads a raw profile, plain or gzip, or its text. "-" is standard input.
  static Result<RawFile> read(const std::string &Path);

  /// Returns the size of the file, which appears whole or not at all. Fails on
  /// a dump that no reader would accept, or a value that its version cannot
  /// hold.
  Result<uint64_t> write(const std::string &Path) const;
};

} // namespace memprof
