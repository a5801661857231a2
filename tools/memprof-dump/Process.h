// Signals and fatal errors.
#pragma once

#include <csignal>

namespace memprof::detail {

/// Sees to it that the program ends with a message and no unfinished output.
void prepareProcess();

/// The mask before prepareProcess, for a program that we start.
const sigset_t &inheritedSignalMask();

} // namespace memprof::detail
