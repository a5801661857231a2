// Writes a Profile as an indexed profile for clang -fmemory-profile-use.
#pragma once

#include "Model/Records.h"
#include "Model/Stage.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

struct IndexedOptions {
  unsigned Version = 3;
  bool FullSchema = false;
  Thresholds Limits;
  unsigned Threads = 1;
  /// With ByGuid, the bytes of a summed profile depend only on its content.
  /// With AsFound, the records are those that llvm-profdata writes.
  RecordOrder Order = RecordOrder::ByGuid;
  /// An indexed file of PGO counters for the output to hold too, if any.
  StringRef Counters;
};

/// Fails unless \p Version is one that writeIndexed offers.
Error checkIndexedVersion(unsigned Version);

/// Nothing may have been written to \p OS yet.
Error writeIndexed(const CompilerProfile &P, const IndexedOptions &Options,
                   llvm::raw_ostream &OS, Diagnostics &Diag);

} // namespace memprof::detail
