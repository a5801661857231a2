// Saying what symbolization could not do, in words that lead to the fix.
#pragma once

#include "Load/Views.h"
#include "Symbolize/ModuleSymbols.h"

namespace memprof::detail {

/// How the addresses of each module fared.
class Coverage {
public:
  Coverage(const Profile &P, const Findings &Found);

  /// Whether some address of the program's own in the module has DWARF.
  bool hasUsableFrames(ModuleId Id) const { return Modules[Id].Usable; }
  /// Fails if the program has frames of its own, but debug info for none.
  Error requireDebugInfo() const;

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
  bool lacksDebugInfo(ModuleId Id) const;
  std::vector<Message> adviceFor(ModuleId Id) const;
  /// What the sources found missing or damaged, each said once.
  std::vector<Message> problems() const;

  const Profile &P;
  const Findings &Found;
  Table<ModuleId, Counts> Modules;

  uint64_t Unmapped = 0;
  /// If not, that has been said when the inputs were bound.
  bool HasOwnBinary = false;
};

/// The one note of the compiler view, and a warning if a missing library of
/// the program's own has cost more than a tenth of the bytes.
void reportLosses(const Losses &Lost, Diagnostics &Diag);

} // namespace memprof::detail
