// Writes dumps as a raw profile, in the runtime's layout.
#pragma once

#include "Formats/Raw/RawFormat.h"
#include "Model/Profile.h"

namespace memprof::detail {

/// A dump to be written. Its values must fit the version.
struct DumpDraft {
  struct Block {
    uint64_t StackId = 0;
    Mib Stats;
    std::vector<uint64_t> Histogram;
  };
  struct Stack {
    uint64_t Id = 0;
    std::vector<uint64_t> PCs;
  };

  unsigned Version = raw::NewestVersion;
  std::vector<Segment> Segments;
  std::vector<Block> Blocks;
  std::vector<Stack> Stacks;
};

void appendRawDump(const DumpDraft &Dump, std::string &Out);

} // namespace memprof::detail
