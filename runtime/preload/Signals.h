// Finishing the table before a signal ends the process.
//
// Wherever the program leaves a fatal signal at SIG_DFL, the kernel has a
// handler of this library instead. That finishes the table, and lets the signal
// take its course. The functions that set handlers are wrapped, so the program
// sees SIG_DFL there.
#pragma once

namespace memprof::preload {

/// Looks up the wrapped functions early, as a signal handler could not do that.
void findSignalFunctions();
void catchFatalSignals();

} // namespace memprof::preload
