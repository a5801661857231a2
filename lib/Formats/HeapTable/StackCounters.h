// Turns the counters that a heap table has for one stack into a context.
#pragma once

#include "Formats/HeapTable/HeapTableFormat.h"
#include "Model/Profile.h"

namespace memprof::detail {

/// The sum of the CountersRecords of one stack.
///
/// The process does not stop while its table is read, and it may have been
/// killed in the middle of an update. So any values are accepted here, and
/// those that contradict each other are clamped.
class StackCounters {
public:
  StackCounters();

  /// \p PeakBytes is the header's.
  void add(const heaptable::CountersRecord &Part, uint64_t PeakBytes);

  /// Whether the stack has neither a block nor an access.
  bool empty() const;

  /// Sets the figures of \p Out, for a run of \p End milliseconds.
  void fill(Context &Out, uint64_t End) const;

private:
  /// Its AtPeak is the sum of the records' shares of the peak.
  heaptable::CountersRecord Sum{};
};

} // namespace memprof::detail
