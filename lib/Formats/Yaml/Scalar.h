// Writing text so that YAML reads it back as the same text.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memprof::detail {

/// \p Text as a block scalar: plain, unless YAML 1.1 or 1.2 would misread that.
std::string yamlScalar(llvm::StringRef Text);

/// \p Text with what no YAML file may hold, even in a comment, as \xNN.
std::string yamlComment(llvm::StringRef Text);

} // namespace memprof::detail
