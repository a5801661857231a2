// Finishing the table when the process exits or calls exec.
#pragma once

namespace memprof::preload {

/// Looks up the wrapped functions early, as a child of vfork could not do that.
void findExitFunctions();
void catchExits();

} // namespace memprof::preload
