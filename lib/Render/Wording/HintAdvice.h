// What to do about the cold bytes, or about there being none.
#pragma once

#include "Analysis/Hints/HintTable.h"
#include "Render/Wording/Note.h"

namespace memprof::detail {

/// The cold bytes of one verdict.
struct VerdictAdvice {
  Verdict Kind;
  /// Sentences without full stops.
  std::vector<Note> Advice;
};

struct HintAdvice {
  /// "1.30 MiB of 3.31 MiB (39.3%) is cold, and ...".
  std::string Headline;
  /// "cold 1.00 MiB (20.1%), cloning ...", or empty if nothing is cold.
  std::string Totals;
  /// How to build with the hints, or empty if there are none.
  Message NextStep;
  /// There is one for each verdict that has cold bytes.
  std::vector<VerdictAdvice> Verdicts;
  /// If nothing is cold: why, and what other thresholds would give.
  std::vector<Message> WhyNoneIsCold;
  /// What was assumed or could not be checked. Sentences without full stops.
  std::vector<Note> Notes;
  /// Lines for a remapping file.
  std::vector<std::string> Rules;
};

HintAdvice adviseOnHints(const Report &R, const HintTable &Hints,
                         bool HasTarget, std::vector<std::string> Rules);

} // namespace memprof::detail
