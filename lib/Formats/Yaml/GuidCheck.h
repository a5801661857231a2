// Finds the GUIDs of a YAML document that another tool has changed.
#pragma once

#include "Formats/Yaml/YamlTree.h"

#include <optional>

namespace memprof::detail {

/// jq, yq and JavaScript keep a number in a double, which has 53 bits. They
/// turn main's GUID, 15822663052811949562, into 15822663052811950000. The text
/// still parses, but clang would match none of it.
class GuidCheck {
public:
  /// Rejects \p Node if \p Guid is the rounded GUID of \p Name. Any other
  /// mismatch gets a warning, since the name may merely have been demangled.
  void checkName(const YamlNode &Node, uint64_t Guid, StringRef Name);

  /// Without names, rounding shows only in that every GUID looks rounded.
  void noteDecimal(const YamlNode &Node, uint64_t Guid);

  /// The warning for the whole document, or an empty string.
  std::string warning() const;

private:
  std::string Mismatch;
  std::optional<uint64_t> FirstRounded;
  unsigned FirstRoundedLine = 0;
  bool HasSecondRounded = false;
  bool HasExact = false;
};

} // namespace memprof::detail
