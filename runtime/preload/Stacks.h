// The stacks in the table, and the segments that give their PCs a meaning.
#pragma once

#include "State.h"

namespace memprof::preload {

inline constexpr uint32_t MaxStacks = 1 << 26;

// Stacks are numbered from 1, and a forked child goes on counting. Those below
// FirstStack are in an ancestor's table, and so are the blocks that have them.
inline uint32_t FirstStack = 1;
inline uint32_t NextStack = 1;

/// Returns false if there is no memory.
bool reserveStacks();
/// In a forked child, leaves all stacks so far to the parent's table.
void restartStacks();

/// A forked child makes its table only when it needs one, as most call exec.
/// Returns false if that fails.
bool ensureTable();

/// Adds an executable mapping to the table. \p Segment and \p Path are copied.
void addSegment(const heaptable::SegmentRecord &Segment, const char *Path);

// These return the number of a stack in this process's own table. They add the
// stack if it is new, and return 0 if the table has no room.

/// The stack of the allocation whose hook has the frame \p HookFrame.
uint32_t numberCurrentStack(uint32_t RuntimeId, const uintptr_t *HookFrame);
/// The stack that has \p Number in an ancestor's table.
uint32_t numberInheritedStack(uint32_t Number);

} // namespace memprof::preload
