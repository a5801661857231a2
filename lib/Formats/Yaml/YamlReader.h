// Reading a file of YAML documents, in any of the three dialects.
#pragma once

#include "Model/Profile.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

enum class YamlGuess : uint8_t {
  No,
  Maybe, ///< It starts like YAML, but not with one of our keys.
  Yes,
};

YamlGuess looksLikeYaml(StringRef Text);

/// The key with which \p Text starts, if it starts with one.
StringRef firstYamlKey(StringRef Text);

struct YamlContent {
  /// One for each MemprofProfile or HeapProfileRecords document.
  std::vector<Profile> Profiles;
  /// The MemprofRaw documents, assembled into a raw profile.
  std::string RawBytes;
};

/// Errors start with "Name:LINE: ".
Expected<YamlContent> readYaml(StringRef Name, StringRef Text,
                               Diagnostics &Diag);

} // namespace memprof::detail
