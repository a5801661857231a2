// The model to an indexed profile for clang -fmemory-profile-use.
#pragma once

#include "Profile/Classify.h"
#include "Profile/Profile.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof {

struct IndexedOptions {
  unsigned Version = 3;
  bool FullSchema = false;
  Thresholds Limits;
  unsigned Threads = 1;
};

/// Fails unless \p Version is one that writeIndexed offers.
Error checkIndexedVersion(unsigned Version);

/// \p P is in the compiler view, and \p OS at its start. If \p P is summed, the
/// bytes depend on its content alone; if not, its records are llvm-profdata's.
Error writeIndexed(const Profile &P, const IndexedOptions &Options,
                   llvm::raw_ostream &OS, Diagnostics &Diag);

} // namespace memprof
