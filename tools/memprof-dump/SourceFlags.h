// The flags that say where the sources are.
#pragma once

#include "Parser.h"

#include "Analysis/Lines/Sources.h"

namespace memprof::detail {

struct SourceFlags {
  SourceFlags();
  Expected<SourceOptions> options() const;

  cl::list<std::string> Directories;
  cl::list<std::string> Moves;
};

} // namespace memprof::detail
