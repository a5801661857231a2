// Choosing the fields of an indexed file, and saying what it cannot hold.
#pragma once

#include "Formats/Indexed/IndexedWriter.h"

namespace memprof::detail {

FieldSet chooseSchema(const Profile &P, const IndexedOptions &Options,
                      Diagnostics &Diag);

/// Warns of contexts that may be cold only because a histogram cell was full.
void warnOfStoppedCounts(const Profile &P, const Thresholds &Limits,
                         Diagnostics &Diag);

/// Warns of histograms, callees and data accesses that the file will lack.
void reportUnstoredData(const Profile &P, const IndexedOptions &Options,
                        Diagnostics &Diag);

} // namespace memprof::detail
