// What symbolization learnt about a profile's addresses.
#pragma once

#include "Binary/BinaryFinder.h"
#include "Model/Runtime.h"
#include "Symbolize/Answer.h"

namespace memprof::detail {

struct Finding {
  Gap Why = Gap::None;
  Role Is = Role::Program; ///< Of its outermost frame.
  Origin From = Origin::Address;
  /// Innermost first; empty unless some source named the address.
  ArrayRef<AnswerFrame> Frames = {};
};

/// Owns the frames of findings. Many builds of one program have the same names,
/// so each is kept once.
class FindingStore {
public:
  /// \p A has its strings in Strings.
  Finding keep(const Answer &A);

  const std::shared_ptr<StringPool> Strings = std::make_shared<StringPool>();

private:
  llvm::BumpPtrAllocator Memory;
};

/// Lasts as long as the ModuleSymbols that found it.
struct Findings {
  Table<LocationId, Finding> Locations;
  /// For each module: what its sources found missing or damaged.
  Table<ModuleId, std::vector<Message>> Problems;
  /// Several modules may be one binary: its segments in raw versions 1 and 2,
  /// or runs of different versions. The first of them stands for all.
  Table<ModuleId, ModuleId> BatchOf;
  /// Turns each module's addresses into ELF virtual addresses.
  Table<ModuleId, uint64_t> Shifts;
  Table<ModuleId, ModuleOrigin> Origins;
  /// Whether the search went far enough to tell the system's libraries.
  bool KnowsSystem = false;
  /// What it could not read, in words; empty if there was nothing.
  std::string PassedOver;

  bool isLikelySystem(ModuleId Id) const {
    return Origins[Id].IsSystem || Origins[Id].LikelySystem;
  }
};

/// A stack's first PC is the profiler's, even where no name or file says so. If
/// a name says otherwise, a binary that was matched by its shape is in doubt.
void markAllocators(const Profile &P, Findings &Found);

/// Gives the locations of \p P their frames, and moves them to the modules that
/// stand for theirs.
void enterFrames(Profile &P, const Findings &Found, unsigned Threads);

} // namespace memprof::detail
