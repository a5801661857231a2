// What the readers of the three dialects share.
#pragma once

#include "Formats/Yaml/YamlTree.h"
#include "Model/Profile.h"

namespace memprof::detail {

Segment parseSegment(const YamlNode &Node);

/// Reads a map of MIB fields and histogram values, and skips \p OtherKey.
void parseMib(const YamlNode &Node, Mib &Stats,
              std::vector<uint64_t> &Histogram, StringRef OtherKey = {});

} // namespace memprof::detail
