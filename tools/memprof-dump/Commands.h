// The commands. Each declares its flags, parses them and does its job.
#pragma once

#include "Console.h"

#include "Support/Error.h"

namespace memprof {

/// A command's words, after a first one that names it.
using Arguments = ArrayRef<const char *>;

/// Returns the exit status, unless that is the 1 of an error.
using CommandFn = Expected<int>(Arguments, Console &);

inline Expected<int> statusOf(Error Failure) {
  if (Failure)
    return Failure;
  return 0;
}

CommandFn runShow;
CommandFn runMerge;
CommandFn runTop;
CommandFn runDiff;
CommandFn runExport;
CommandFn runAssemble;
CommandFn runGsym;

} // namespace memprof
