#include "AssumeTypeFlag.h"

#include "Patterns.h"

namespace memprof::detail {

AssumeTypeFlag::AssumeTypeFlag()
    : Values("assume-type", cl::value_desc("SITE_REGEX=TYPE"),
             cl::desc("The type that a function or FILE:LINE allocates, where "
                      "the debug info has none"),
             commandFlag()) {}

Expected<std::vector<AssumedType>>
AssumeTypeFlag::parse(Diagnostics &Diag) const {
  std::vector<AssumedType> Assumed;
  for (StringRef Text : Values) {
    // The site may contain "operator=".
    auto [Site, Type] = Text.rsplit('=');
    if (Site.empty() || Type.trim().empty())
      return fail("--assume-type: expected SITE_REGEX=TYPE, found '{0}'", Text);
    if (Error Err = checkPatternOf("--assume-type", Site, Diag))
      return Err;
    Assumed.push_back({Site.str(), Type.trim().str()});
  }
  return Assumed;
}

} // namespace memprof::detail
