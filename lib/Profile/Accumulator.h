// Folding many profiles into one, so that each can be released in turn.
#pragma once

#include "Profile/Profile.h"

#include <map>
#include <set>

namespace memprof {

class Accumulator {
public:
  /// With \p SumEqualStacks, a context is added to the one with the same
  /// locations from an earlier part. Otherwise every context stays apart.
  explicit Accumulator(bool SumEqualStacks) : SumEqualStacks(SumEqualStacks) {}

  /// \p Part has not been symbolized yet.
  void add(Profile Part);

  Profile take() { return std::move(Whole); }

private:
  void indexFirstPart();
  ModuleId internModule(const Module &Next);
  LocationId internAddress(const Location &Place, LocationId New);
  Table<LocationId, LocationId>
  addLocations(const Profile &Part,
               const Table<FunctionId, FunctionId> &Functions);
  ContextId addContext(Context &Next);

  bool SumEqualStacks;
  size_t Parts = 0;
  Profile Whole;
  std::map<ModuleKey, ModuleId> Modules;
  std::set<Segment> Segments;
  HashIndex<LocationId> Addresses;
  Table<StackId, ContextId> ContextOfStack;
  size_t DistinctSites = 0;
};

/// Counts everything in \p P \p Weight times.
void applyWeight(Profile &P, uint64_t Weight);

} // namespace memprof
