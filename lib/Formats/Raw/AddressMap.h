// Address arithmetic: from a process's PCs to modules and their own addresses.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

class AddressMap {
public:
  AddressMap(unsigned Version, ArrayRef<Segment> Segments);

  const Table<ModuleId, Module> &modules() const { return Modules; }

  /// A PC in no segment keeps its value, and has no module.
  Location locate(uint64_t PC) const;
  /// For a \p PC that is known to be in the segment with this index.
  Location locateIn(size_t Index, uint64_t PC) const {
    return {.Module = OfSegment[Index].Module,
            .Address = PC - OfSegment[Index].Bias};
  }

private:
  struct Range {
    uint64_t Start;
    uint64_t End;
    uint64_t Bias; ///< A PC minus this is the module's address.
    ModuleId Module;
  };
  Table<ModuleId, Module> Modules;
  std::vector<Range> OfSegment;
  std::vector<Range> Ranges; ///< Sorted by Start.
};

} // namespace memprof::detail
