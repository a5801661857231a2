#include "HtmlFlags.h"

#include "Render/Html/HtmlExport.h"
#include "Support/Text.h"

namespace memprof::detail {

HtmlFlags::HtmlFlags()
    : Title("title", cl::value_desc("TEXT"),
            cl::desc("The heading of an HTML report"), commandFlag()),
      WithSource("with-source",
                 cl::desc("Put each site's source lines into an HTML report"),
                 commandFlag()) {}

Error HtmlFlags::check(bool IsHtml) const {
  if (WithSource && !IsHtml)
    return fail("--with-source needs --format=html");
  return Error::success();
}

/// The profiled programs, by name.
static std::string defaultTitle(const Profile &P) {
  std::vector<std::string> Programs;
  for (const Module &M : P.Modules)
    if (M.IsMain && !llvm::is_contained(Programs, M.name()))
      Programs.push_back(M.name());
  return Programs.empty() ? "Heap profile"
                          : "Heap profile of " + listOf(Programs);
}

Error HtmlFlags::write(const Report &R, Binaries &, Diagnostics &,
                       llvm::raw_ostream &OS) const {
  exportHtml(R, Title.empty() ? defaultTitle(R.profile()) : Title.getValue(),
             OS);
  return Error::success();
}

Error HtmlFlags::writeDiff(const Report &, const Report &, StringRef, StringRef,
                           Binaries &, Diagnostics &,
                           llvm::raw_ostream &) const {
  return fail("the HTML report cannot show a change yet");
}

} // namespace memprof::detail
