// The hooks that count every allocation and free into the heap table.
#pragma once

#include "Table.h"

namespace memprof::preload {

/// Creates the table and installs the hooks. If that fails, it reports why and
/// returns false, and the runtime's raw profile is all that will be recorded.
bool startRecording();
/// Call this in place of startRecording() if the MemProf runtime's symbols are
/// hidden. It creates only an Abandoned table, which tells `record` that the
/// process is running.
void declineRecording();

/// Adds an executable mapping to the table. \p Segment and \p Path are copied.
void addSegment(const heaptable::SegmentRecord &Segment, const char *Path);

/// Lets the runtime write its last dump, even after setuid or chroot.
void openRawProfile();

/// If this thread is in the middle of a hook, makes the hook raise \p Signal
/// when it is done, and returns true.
bool deferSignal(int Signal);

/// Measures the blocks that are in use, marks the table as Finished, and keeps
/// other threads from changing it until release(). If the process goes on, as
/// after a failed exec, its next allocation or free undoes all that. It is safe
/// in a signal handler, and does nothing in a child of vfork.
class FinalMeasurement {
public:
  FinalMeasurement();
  FinalMeasurement(const FinalMeasurement &) = delete;
  void release();

private:
  uint64_t LockedShards = 0;
  bool WasInHook = true;
};

/// Finishes the table for good. Later allocations are not recorded.
void stopRecording();

/// Whether this is a forked child that has recorded nothing yet.
bool isIdleChild();

} // namespace memprof::preload
