// Signals and fatal errors.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <csignal>

namespace memprof::detail {

/// Installs handlers so that a fatal error or signal leaves no unfinished
/// output. A signal that the caller ignores stays ignored, also in a child
/// program.
void prepareProcess();

/// The mask before prepareProcess, for a program that we start.
const sigset_t &inheritedSignalMask();

/// Prints an error and exits with status 1, for code that cannot return one.
/// Allocates nothing, and is safe in a signal handler.
[[noreturn]] void die(std::initializer_list<llvm::StringRef> Words);

} // namespace memprof::detail
