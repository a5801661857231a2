// Lets builds of one program share the locations whose frames are equal.
#pragma once

#include "Symbolize/Findings.h"

#include <map>

namespace memprof::detail {

/// Each build has addresses of its own, so the contexts of a hundred builds
/// would all be held until they are symbolized and summed. Yet most of their
/// frames are alike, and the compiler view needs only the frames.
class SharedLocations {
public:
  /// Points the stacks of \p P at the locations of earlier profiles that have
  /// the same frames, so that adding it to those sums the contexts at once. All
  /// findings must be from one ModuleSymbols.
  void apply(Profile &P, const Findings &Found);

private:
  enum class EntryId : uint32_t {};
  struct Entry {
    Finding What;
    const Module *Home = nullptr;
    uint64_t Address = 0;
  };

  std::map<ModuleKey, Module> Modules;
  Table<EntryId, Entry> Entries;
  HashIndex<EntryId> Index;
};

} // namespace memprof::detail
