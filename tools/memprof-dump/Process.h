// Signals and fatal errors.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <csignal>

namespace memprof::detail {

/// Sees to it that the program ends with a message and no unfinished output.
/// A signal that the caller ignores stays ignored, also in a child program.
void prepareProcess();

/// The mask before prepareProcess, for a program that we start.
const sigset_t &inheritedSignalMask();

/// Ends as any error does, from where none can be returned. Allocates nothing,
/// and is safe in a signal handler.
[[noreturn]] void die(std::initializer_list<llvm::StringRef> Words);

} // namespace memprof::detail
