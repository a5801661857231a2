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

/// That of a sum is the sum of its parts'.
class Provenance {
public:
  std::set<Format> Formats;
  std::vector<Segment> Segments;
  unsigned RawVersion = 0; ///< The newest among the inputs.
  bool HasEstimatedDensities = false;

  /// The files that were summed, and the runs that they stand for: each counts
  /// as its weight, or as what a JSON export remembers.
  uint64_t Inputs = 0;
  uint64_t Runs = 0;
  /// The length of the shortest run that had timestamps, in milliseconds.
  uint64_t ShortestRun = UINT64_MAX;
  /// Some input had no timestamps, so its longest lifetime stood for the
  /// length of its run in Context::Live.
  bool HasEstimatedRunLength = false;
  /// How many processes had each address layout, by its hash.
  std::map<uint64_t, uint64_t> Layouts;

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
  std::set<Segment> Listed; ///< Segments, once there has been a sum.
};

} // namespace memprof::detail
