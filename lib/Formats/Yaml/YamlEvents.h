// What yaml-cpp reports, in our terms.
#pragma once

#include "Formats/Yaml/YamlTree.h"

#include <yaml-cpp/mark.h>

namespace memprof::detail {

struct YamlEvent {
  /// What begins here; nothing at the end of a list or map, and for an alias.
  std::optional<YamlNode::Kind> Starts;
  YAML::Mark Mark;
  StringRef Text;    ///< Valid only during the call that it is passed to.
  size_t Anchor = 0; ///< The anchor that it sets or, as an alias, names.
  bool IsAlias = false;
  bool IsBlock = false; ///< A list or map whose extent is its indentation.
  bool OpensDocument = false;

  bool nests() const {
    return Starts == YamlNode::List || Starts == YamlNode::Map;
  }
};

/// Runs yaml-cpp over \p Text. Throws YAML::Exception.
void scanYaml(StringRef Text,
              llvm::function_ref<void(const YamlEvent &)> Handle);

/// Returns a remark on a fault in how \p Text was saved, to append to an error,
/// or nothing. yaml-cpp's messages name only the consequence of such a fault.
StringRef likelyCause(StringRef Text);

/// Turns a YAML::Exception from \p Parse into an error at "Name:LINE: ".
Error catchYamlErrors(StringRef Name, StringRef Text,
                      llvm::function_ref<void()> Parse);

} // namespace memprof::detail
