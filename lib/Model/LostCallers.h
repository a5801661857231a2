// Detecting stacks that the frame-pointer unwinder could not follow.
//
// The runtime unwinds by frame pointers. In a function that uses that register
// for something else, as most distributions' libraries do, the unwinder stops
// or follows a stale value. The profile does not record that this happened, so
// it is inferred from where the stack ends:
//
//   grow (program) <- main <- libc            complete: it reaches main
//   work (program) <- libstdc++               complete: a library started a
//                                             thread or ran a constructor
//   _M_mutate (libstdc++)                     lost: the program called it
//   _M_mutate (libstdc++) <- 0x7ffd1230       lost: the last PC is junk
//   parse (program) <- 0x7ffd1230             lost: the program itself has no
//                                             frame pointers
//
// A stack that gets through such a function may still skip its direct caller.
// That cannot be seen in the stack, and is not reported.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// What hasLostCallers needs to know about a location, besides its module.
struct UnwindFacts {
  /// The location is in the user's own code, which may be in a library.
  bool IsUserCode = false;
  /// It is in main or the dynamic loader, or a process or thread starts there.
  bool IsStart = false;
};

/// Whether the unwinder lost the callers of \p C.
bool hasLostCallers(const Profile &P, const Context &C,
                    const Table<LocationId, UnwindFacts> &Facts);

} // namespace memprof::detail
