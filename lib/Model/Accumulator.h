// Adds profiles to a sum one at a time, so that each can then be freed.
#pragma once

#include "Model/Profile.h"

#include <map>

namespace memprof::detail {

/// Which contexts of a later part are added to those of an earlier one.
enum class Summing : uint8_t {
  Never,
  EqualStacks,
  /// Also those that differ only in PCs outside any segment. Under ASLR such
  /// junk differs from run to run.
  EqualMappedStacks,
};

class Accumulator {
public:
  explicit Accumulator(Summing Sums) : Sums(Sums) {}

  /// Either all parts have been symbolized, or none has.
  void add(Profile Part);

  Profile take() { return std::move(Whole); }

private:
  void indexFirstPart();
  ModuleId internModule(const Module &Next);
  /// May change \p Place to the one address that replaces all PCs outside any
  /// segment.
  LocationId internAddress(Location &Place, ArrayRef<Frame> Chain,
                           LocationId New);
  Table<LocationId, LocationId>
  addLocations(const Profile &Part,
               const Table<FunctionId, FunctionId> &Functions);
  ContextId addContext(Context &Next);

  Summing Sums;
  size_t Parts = 0;
  Profile Whole;
  std::map<ModuleKey, ModuleId> Modules;

  HashIndex<LocationId> Addresses;
  Table<StackId, ContextId> ContextOfStack;
  size_t DistinctSites = 0;
};

/// Counts everything in \p P \p Weight times.
void applyWeight(Profile &P, uint64_t Weight);

} // namespace memprof::detail
