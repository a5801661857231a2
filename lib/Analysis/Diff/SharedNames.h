// Two profiles may have been symbolized with different files at hand.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// Where one profile names a function, or an address of the same build, better
/// than the other does, gives those names to the other too.
void shareNames(Profile &A, Profile &B);

} // namespace memprof::detail
