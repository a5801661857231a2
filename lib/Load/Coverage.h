// Saying what symbolization could not do, in words that lead to the fix.
#pragma once

#include "Load/Views.h"

namespace memprof {

/// How the addresses of each module fared.
class Coverage {
public:
  Coverage(const Profile &P, const Findings &Found);

  /// Fails if the program of one input, made of \p Modules, has frames of its
  /// own but debug info for none of them.
  Error requireDebugInfo(ArrayRef<ModuleKey> Modules) const;

  /// Lacking debug info is a warning if it \p LosesFrames, else a note.
  void reportProblems(bool LosesFrames, Diagnostics &Diag) const;

  /// A row for each module.
  std::string describe(ModuleSymbols &Symbols) const;

private:
  struct Counts {
    uint64_t Addresses = 0;
    /// The program's own addresses that have DWARF.
    uint64_t Usable = 0;
    std::array<uint64_t, GapCount> Gaps{};
    std::set<StringRef> WithoutDebugInfo;

    uint64_t of(Gap Why) const { return Gaps[static_cast<size_t>(Why)]; }
  };
  std::vector<std::string> adviceFor(ModuleId Id) const;

  const Profile &P;
  const Findings &Found;
  Table<ModuleId, Counts> Modules;
  std::map<ModuleKey, ModuleId> BatchOfKey;
  uint64_t Unmapped = 0;
};

/// The one note of the compiler view.
void reportLosses(const Losses &Lost, Diagnostics &Diag);

} // namespace memprof
