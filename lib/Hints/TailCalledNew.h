// Allocations that reached operator new through a function that left no frame.
#pragma once

#include "Model/Profile.h"

#include <set>

namespace memprof::detail {

class Binaries;

/// The leaf locations that do not call operator new directly. They call a
/// function that tail-calls it, as libstdc++'s string::_M_create does. So clang
/// finds no allocation at these locations.
using TailCalledNew = std::set<LocationId>;

/// Finds them by the call site entries in the profiled binaries' DWARF. A
/// binary without such entries gives none.
TailCalledNew findTailCalledNew(const Profile &P, Binaries &Bins);

} // namespace memprof::detail
