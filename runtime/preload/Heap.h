// Follows each block from its allocation to its free, or to the end of the
// process.
#pragma once

namespace memprof::preload {

/// Creates the table and installs the hooks. If that fails, it reports why and
/// returns false, and the runtime's raw profile is all that will be recorded.
/// \p ContinuesRun says that an earlier program of this run executed this one.
bool startRecording(bool ContinuesRun);
/// Call this in place of startRecording() if the MemProf runtime's symbols are
/// hidden. It creates only an Abandoned table, which tells `record` that the
/// process is running.
void declineRecording();

/// In a forked child, the first call also forgets the parent's figures.
bool isRecording();

/// Lets the runtime write its last dump, even after setuid or chroot.
void openRawProfile();

/// If this thread is in the middle of counting a block, makes it raise \p
/// Signal when it is done, and returns true.
bool deferSignal(int Signal);

/// Measures the blocks that are in use, marks the table as Finished, and keeps
/// other threads from changing it until resumeOtherThreads(). If the process
/// goes on, as after a failed exec, its next allocation or free undoes all
/// that. It is safe in a signal handler, and does nothing in a child of vfork.
void finishTable();
void resumeOtherThreads();

/// Finishes the table for good. Later allocations are not recorded.
void stopRecording();

/// Whether this is a forked child that needs no table so far. It has recorded
/// nothing, and has dumped no raw profile, which would repeat its parent's.
bool isIdleChild();

} // namespace memprof::preload
