#include "Load/FailurePolicy.h"

#include "Support/Text.h"

namespace memprof::detail {

void FailurePolicy::ignore(const std::string &Path, FileKind Kind) {
  // An output may replace an earlier report, but no profile, used or not.
  if (Kind == FileKind::Json || Kind == FileKind::Counters)
    Diag.input(Path);
  (Kind == FileKind::Binary ? Binaries : Others).push_back(Path);
}

Error FailurePolicy::tolerate(Error Err) {
  if (Mode == FailureMode::Any)
    return Err;
  if (Err)
    skip(std::move(Err));
  return Error::success();
}

void FailurePolicy::skip(Error Err) {
  ++Skipped;
  Diag.warning("skipped " + messageOf(std::move(Err)));
}

Error FailurePolicy::finish() {
  if (!Accepted && !Skipped) {
    llvm::append_range(Others, Binaries);
    return fail("found no profile among {0}", listOf(Others));
  }
  if (!Accepted && Mode != FailureMode::Warn)
    return fail("none of the inputs could be read");
  if (!Others.empty())
    Diag.note(formatStr("skipped {0} in a directory of profiles: {1}",
                        countOf(Others.size(), "file"), listOf(Others)));
  return Error::success();
}

} // namespace memprof::detail
