// Rules that would bring back functions which a target has under new names.
#pragma once

#include "Hints/MatchedFrames.h"
#include "Target/Build.h"

namespace memprof::detail {

struct RenameSuggestions {
  /// Lines for a remapping file; those that rename whole scopes come first.
  std::vector<std::string> Rules;
  /// The GUIDs of the profile's functions that they rename.
  std::vector<uint64_t> Replaced;
};

/// Suggests a rule only where the target has exactly one likely new name.
RenameSuggestions suggestRules(const MatchedFrames &View, const Build &Target);

} // namespace memprof::detail
