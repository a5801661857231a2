// What symbolization learnt about a profile's addresses.
#pragma once

#include "Model/Runtime.h"
#include "Symbolize/Answer.h"

namespace memprof::detail {

struct Finding {
  Gap Why = Gap::None;
  Role Is = Role::Program; ///< Of its outermost frame.
  /// Null unless some source named the address. Lasts as long as the
  /// ModuleSymbols that found it.
  const Answer *Named = nullptr;

  Origin from() const { return Named ? Named->From : Origin::Address; }
};

struct Findings {
  Table<LocationId, Finding> Locations;
  /// For each module: what its sources found missing or damaged.
  Table<ModuleId, std::vector<Message>> Problems;
  /// Several modules may be one binary: its segments in raw versions 1 and 2,
  /// or runs of different versions. The first of them stands for all.
  Table<ModuleId, ModuleId> BatchOf;
  /// Turns each module's addresses into ELF virtual addresses.
  Table<ModuleId, uint64_t> Shifts;
};

Finding findingOf(const Answer &A);

/// A stack's first PC is the profiler's, even where no name or file says so. If
/// a name says otherwise, a binary that was matched by its shape is in doubt.
void markAllocators(const Profile &P, Findings &Found);

/// Gives the locations of \p P their frames, and moves them to the modules that
/// stand for theirs.
void enterFrames(Profile &P, const Findings &Found);

} // namespace memprof::detail
