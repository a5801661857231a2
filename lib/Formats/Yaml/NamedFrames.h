// Lets MemprofRaw text give a frame by its function in place of a PC.
#pragma once

#include "Model/Provenance.h"
#include "Support/Error.h"

#include <optional>

namespace memprof::detail {

/// A place in a function: a call on a line, or an offset from its first byte.
struct NamedFrame {
  StringRef Function;
  std::optional<uint32_t> Line;
  std::optional<uint32_t> LineOffset;
  std::optional<uint32_t> Column;
  uint64_t Offset = 0;
};

/// Knows the binaries that the text is assembled for.
class FrameFinder {
public:
  struct Place {
    size_t Binary = 0; ///< An index in segments().
    uint64_t Address = 0;
  };

  virtual ~FrameFinder() = default;
  /// The executable segments of each binary, with a load bias of 0.
  virtual std::vector<std::vector<Segment>> segments() const = 0;
  virtual Expected<Place> find(const NamedFrame &Wanted) = 0;
};

} // namespace memprof::detail
