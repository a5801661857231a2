// An order of a profile's tables that depends only on their content.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// Sorts the modules, functions, files, locations and contexts of a symbolized
/// profile, and renumbers them.
///
/// Ids are handed out as things are first seen, so they follow the order of the
/// inputs. Reports break ties by id, and exports list things by id. After this
/// call, neither depends on the order of the inputs.
void sortCanonically(Profile &P, unsigned Threads);

} // namespace memprof::detail
