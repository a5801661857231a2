// What the readers of the three dialects share.
#pragma once

#include "Profile/Profile.h"
#include "Yaml/YamlTree.h"

namespace memprof {

Segment parseSegment(const YamlNode &Node);

/// Reads a map of MIB fields and histogram values, passing over \p OtherKey.
void parseMib(const YamlNode &Node, Mib &Stats,
              std::vector<uint64_t> &Histogram, StringRef OtherKey = {});

} // namespace memprof
