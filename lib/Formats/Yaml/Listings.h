// Whether the records of a profile agree with each other.
#pragma once

#include "Model/Profile.h"
#include "Support/Diagnostics.h"

namespace memprof::detail {

/// A context is listed under each function of its first inline chain. Listings
/// that differ cannot be told from two contexts, and so count twice.
void warnOfDisagreement(const Profile &P, Diagnostics &Diag);

/// What the stacks imply and the records lack.
struct MissingCalls {
  /// Call sites of functions that have a record.
  size_t InRecords = 0;
  /// The number of missing records. It is 0 if the profile is clearly a
  /// selection of some functions.
  size_t Records = 0;
};
MissingCalls findMissingCalls(const Profile &P);

} // namespace memprof::detail
