// Detecting stacks that the frame-pointer unwinder could not follow.
//
// The runtime unwinds by frame pointers, which most distributions' libraries do
// not keep. In such a function the unwinder skips the direct caller, stops, or
// follows a stale value. The profile does not record that this happened, so it
// is inferred from the stack. These examples have the leaf first:
//
//   grow <- main <- libc               complete: it reaches main
//   work <- libstdc++                  complete: a library started a thread or
//                                      ran a constructor
//   libstdc++                          lost: the program must have called it
//   libstdc++ <- main <- libc          lost: main may have called it through
//                                      grow, whose frame was skipped
//   string::reserve <- libstdc++       lost: the program has this template, but
//                                      it is the library that called it
//   parse <- 0x7ffd1230                lost: the last PC is junk, so the
//                                      program itself has no frame pointers
//
// The fourth stack is complete if any stack of the profile reaches _start. That
// happens only with the slow unwinder, or if the system has frame pointers.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// What LostCallerRule needs to know about a location, besides its module.
struct UnwindFacts {
  /// The location is in the user's own code, which may be in a library.
  bool IsUserCode = false;
  /// It is in a library that came with the machine.
  bool IsSystemCode = false;
  /// It is in main or the dynamic loader, or a process or thread starts there.
  bool IsStart = false;
  /// Every one of its frames is isStandardCxxFunction().
  bool IsStandardCode = false;
};

/// Whether \p Linkage names a function in the namespace std. The system's C++
/// library calls the program's copy of such a template in place of its own.
bool isStandardCxxFunction(StringRef Linkage);

/// The reports and the compiler view both apply this rule, each with what it
/// knows about the locations.
struct LostCallerRule {
  /// Whether the unwinder lost callers of \p C. \p Stack is its stack without
  /// the profiler's frames at the leaf.
  bool hasLostCallers(const Profile &P, const Context &C,
                      ArrayRef<LocationId> Stack) const;

  Table<LocationId, UnwindFacts> Facts;
  /// Some location is in _start.
  bool ReachesProcessEntry = false;
};

} // namespace memprof::detail
