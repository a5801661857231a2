// Allocations that reached operator new through a function that left no frame.
#pragma once

#include "Model/Profile.h"

#include <set>

namespace memprof::detail {

class Binaries;

/// Leaves whose call is of another function, which then jumped to operator new,
/// as libstdc++'s string::_M_create does. clang finds no allocation there.
using TailCalledNew = std::set<LocationId>;

/// Finds them by the call site entries in the profiled binaries' DWARF. A
/// binary without such entries gives none.
TailCalledNew findTailCalledNew(const Profile &P, Binaries &Bins);

} // namespace memprof::detail
