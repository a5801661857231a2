// The heap table: the file in which the preloaded library in runtime/ keeps the
// figures of one process. That library includes this header too, so it must not
// depend on LLVM.
//
// A table is a Header followed by records. It is little-endian. The process has
// it mapped and updates it in place, so a reader should copy it and not map it.
//
// A table is a whole profile. It has the stacks, the segments and every MIB
// field, and the library measures all of them itself. So there is no join by
// stack id: a table replaces the raw profile of its process.
//
// - The files of one process are "memprof.heap.ID" and "memprof.profraw.ID". ID
//   is the pid, or "N.PID" if that name was taken, as it is after an exec.
// - If both are among the inputs, the raw profile is skipped without being
//   read. It may be missing, empty or half written.
// - The exception is an Abandoned table. It is skipped if its raw profile is
//   there and is not empty. Otherwise it is read, with a warning.
// - An empty "memprof.heap.ID" is just being created, and is skipped.
// - A block belongs to the process that allocated it. The table of a forked
//   child starts empty, so the sum of all tables counts each block once.
#pragma once

#include <cstddef>
#include <cstdint>

namespace memprof::detail::heaptable {

inline constexpr char FilePrefix[] = "memprof.heap.";
inline constexpr char RawFilePrefix[] = "memprof.profraw.";

/// The bytes "\x81paehpm\xff".
inline constexpr uint64_t Magic = 0xff6d706865617081;
inline constexpr uint32_t Version = 1;

inline constexpr size_t RecordAlignment = 64;
inline constexpr size_t MaxPoints = 500;
inline constexpr size_t MaxDepth = 255;
/// A histogram covers at most the first 128 MiB of a block.
inline constexpr size_t MaxCells = size_t{1} << 24;

enum class TableState : uint32_t { // NOLINT(performance-enum-size)
  /// The process still runs, or was killed. The blocks that are in use have not
  /// been measured, so their accesses are missing.
  Running = 0,
  /// Every block has been measured.
  Finished = 1,
  /// The file could not grow. It is a Running table that stopped early.
  Abandoned = 2,
};

/// A process and its descendants are one run of a program.
enum class ProcessOrigin : uint32_t { // NOLINT(performance-enum-size)
  NewRun = 0,
  Fork = 1,
  /// A recorded process has called exec, or one of its descendants has.
  Exec = 2,
};

/// Times are in milliseconds from the start of the process, or from its fork.
/// The length of the run, called End below, is max(Now, LastSeenAlive) in a
/// Running table, and Now in any other.
struct Header {
  uint64_t Magic;
  uint32_t Version;
  TableState State;
  /// The offset at which the complete records end. Any bytes after it mean
  /// nothing. If the file grew while it was copied, this can exceed the size of
  /// the copy, and the reader should copy it again.
  uint64_t Size;
  uint32_t Pid;
  /// The errno that made the table Abandoned.
  uint32_t Errno;
  /// CLOCK_MONOTONIC at time 0, in nanoseconds.
  uint64_t StartClock;
  /// The time of the latest allocation or free, or of the end.
  uint64_t Now;
  /// `record` writes this, so that time also passes for an idle process.
  uint64_t LastSeenAlive;
  /// The largest size of the heap so far. With several threads it can differ
  /// slightly from the sum of the stacks' peaks, which is the figure to report.
  uint64_t PeakBytes;
  uint64_t PeakTime;
  /// Points[I] is the largest size of the heap in the I-th interval of Step
  /// milliseconds. From the end of the PointCount valid points until End, the
  /// size is the sum of all InUse. In a table that is not Finished, the last
  /// point may lag behind that sum, and behind a peak in its interval.
  uint64_t Step;
  uint64_t PointCount;
  /// 1 if the program was built with histograms, and otherwise 0.
  uint32_t HasHistograms;
  ProcessOrigin Origin;
  uint64_t Points[MaxPoints];
};
static_assert(sizeof(Header) == 4096);

enum class RecordKind : uint32_t { // NOLINT(performance-enum-size)
  /// No record has this kind. It is what space that was never written holds.
  Unwritten = 0,
  Segment = 1,
  Stack = 2,
  Counters = 3,
  Histogram = 4,
};

struct RecordHeader {
  RecordKind Kind;
  /// Includes this header and the padding. A multiple of RecordAlignment.
  uint32_t Size;
};

/// An executable mapping, as in a raw profile of version 3 or later. The first
/// one is the program's. A library can take the addresses of one that was
/// unloaded. So a PC belongs to the last segment before its StackRecord that
/// contains it or, if there is none, to the first such segment after it.
struct SegmentRecord {
  RecordHeader Head;
  uint64_t Start;
  uint64_t End;
  uint64_t LoadBias;
  uint32_t BuildIdSize;
  uint32_t PathSize;
  uint8_t BuildId[32];
  // PathSize bytes follow: the file's path as the process saw it.
};

/// Stacks are numbered from 0 in the order of the file. Two may be equal.
struct StackRecord {
  RecordHeader Head;
  /// The runtime's id, as in the raw profile. It need not be unique.
  uint32_t RuntimeId;
  /// From 1 to MaxDepth.
  uint32_t Depth;
  // Depth 64-bit PCs follow, exactly as a raw profile has them.
};

/// A part of the figures of an earlier stack. Threads that run at the same time
/// write to different records, so a stack has any number of them. To combine
/// them, add the fields modulo 2^64, but for these: a Min field takes the
/// minimum, and starts as all ones; a Max field and a timestamp take the
/// maximum; a CPU id takes the minimum, and starts as all ones.
///
/// One thread may free what another allocated, so only the sums are meaningful.
/// If the table is not Finished, an update may be half done. A sum, or a result
/// below, that is negative as an int64_t then counts as 0.
///
/// A forked child also counts its accesses to the blocks that it inherited. It
/// adds them only to the three totals of accesses and densities, and to the
/// histogram. So a stack can have accesses and no Allocations. Its figures then
/// complete those of the equal stack in the parent's table.
struct CountersRecord {
  RecordHeader Head;
  uint32_t Stack;
  uint32_t Unused;

  // These cover every block, from the moment of its allocation.
  uint64_t Allocations; ///< The MIB's AllocCount.
  uint64_t TotalSize;
  uint64_t MinSize;
  uint64_t MaxSize;
  uint64_t InUse;
  /// This record's share of the peak is AtPeak if PeakSeen equals the header's
  /// PeakBytes. If it is less, the record has not changed since the peak, and
  /// its share is InUse. (It is greater if the peak rose during the copy; take
  /// AtPeak.) Decide this for each record, and then add the shares.
  uint64_t AtPeak;
  uint64_t PeakSeen;
  /// The mean number of live bytes is (ByteTime + InUse * End) / End, or InUse
  /// if End is 0.
  uint64_t ByteTime;
  /// The MIB's TotalLifetime is Lifetime + (Allocations - Measured) * End.
  uint64_t Lifetime;

  // These cover the blocks that were measured, which happens when a block is
  // freed and when the process ends. They mean what the MIB's fields mean.
  uint64_t Measured;
  uint64_t TotalAccessCount;
  uint64_t MinAccessCount;
  uint64_t MaxAccessCount;
  uint64_t TotalAccessDensity;
  uint64_t TotalLifetimeAccessDensity;
  uint32_t MinAccessDensity;
  uint32_t MaxAccessDensity;
  uint32_t MinLifetimeAccessDensity;
  uint32_t MaxLifetimeAccessDensity;
  uint32_t MinLifetime;
  uint32_t MaxLifetime;
  uint32_t AllocTimestamp;
  uint32_t DeallocTimestamp;
  uint32_t AllocCpuId;
  uint32_t DeallocCpuId;
  uint32_t NumMigratedCpu;
  uint32_t NumLifetimeOverlaps;
  uint32_t NumSameAllocCpu;
  uint32_t NumSameDeallocCpu;
};
static_assert(sizeof(CountersRecord) == 192);

/// A part of the histogram of an earlier stack. The parts add up cell by cell,
/// and the histogram is as long as the longest.
struct HistogramRecord {
  RecordHeader Head;
  uint32_t Stack;
  uint32_t CellCount;
  // CellCount 32-bit cells follow, one for each 8 bytes of a block.
};

} // namespace memprof::detail::heaptable
