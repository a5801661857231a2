// Where a profile came from.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace memprof::detail {

/// An executable mapping of a profiled process, as its raw profile has it.
struct Segment {
  uint64_t Start = 0;
  uint64_t End = 0;
  uint64_t Offset = 0;
  std::string BuildId; ///< In lower-case hex; empty if there is none.
  auto operator<=>(const Segment &) const = default;
};

enum class Format : uint8_t {
  Raw, ///< As bytes, or as MemprofRaw text.
  Indexed,
  DumpText,    ///< The MemprofProfile dialect.
  RecordsText, ///< The HeapProfileRecords dialect.
  Json,
};

/// The size of one recorded process's heap over time.
struct HeapTimeline {
  uint64_t PeakBytes = 0;
  /// Both are in milliseconds from the start of the process.
  uint64_t PeakTime = 0;
  uint64_t Length = 0;
  /// Points[I] is the largest size of the heap during the I-th interval of Step
  /// milliseconds.
  uint64_t Step = 0;
  std::vector<uint64_t> Points;

  auto operator<=>(const HeapTimeline &) const = default;
};

/// Describes the inputs of a profile. When two profiles are summed, add() gives
/// the provenance of the sum.
class Provenance {
public:
  std::set<Format> Formats;
  std::vector<Segment> Segments;
  unsigned RawVersion = 0; ///< The newest among the inputs.
  bool HasEstimatedDensities = false;

  /// The number of profiles that were summed, and of the runs in them. A
  /// profile counts as its weight in runs, a JSON export as the number that it
  /// remembers, and a forked child's heap table as none.
  uint64_t Inputs = 0;
  uint64_t Runs = 0;
  /// The length of the shortest run that had timestamps, in milliseconds.
  uint64_t ShortestRun = UINT64_MAX;
  /// Some input had no timestamps, so its longest lifetime was taken as the
  /// length of its run in Context::Live.
  bool HasEstimatedRunLength = false;
  /// How many processes had each address layout, by its hash.
  std::map<uint64_t, uint64_t> Layouts;

  /// How many of the Inputs had a heap table, which `record` writes.
  uint64_t HeapTables = 0;
  /// How many of those processes are still running or were killed. Their blocks
  /// in use have no access counts: see Mib::unmeasured().
  uint64_t Unfinished = 0;
  /// The timeline of the process that had the largest peak.
  HeapTimeline Heap;

  /// Whether Context::Peak and Context::InUse cover every input.
  bool hasHeapTables() const { return HeapTables && HeapTables == Inputs; }
  bool has(Format Kind) const { return Formats.contains(Kind); }
  /// Whether some input knew its functions by GUID alone.
  bool hasGuidsOnly() const {
    return has(Format::Indexed) || has(Format::RecordsText);
  }
  /// The processes that had the layout of another, as a parent and its forked
  /// children do.
  uint64_t sharingLayouts() const;

  void add(Provenance Other);

private:
  std::set<Segment> Listed; ///< The Segments as a set, built by add().
};

} // namespace memprof::detail
