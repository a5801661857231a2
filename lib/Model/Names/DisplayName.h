// Function names as people read them.
#pragma once

#include "Model/Profile.h"

namespace memprof::detail {

/// What a report calls a context that has no frames.
inline constexpr llvm::StringLiteral UnknownName = "[unknown]";

struct DisplayName {
  std::string Linkage; ///< The 0x GUID if the name is unknown.
  std::string Demangled;
  /// Printable, with no return type and no long argument lists.
  std::string Short;
  bool IsStandard = false; ///< Of a standard library or of a runtime.
};

DisplayName nameFunction(const Function &F);

/// \p Name with each long list of template arguments written as <>.
std::string shortenTemplates(StringRef Name);

} // namespace memprof::detail
