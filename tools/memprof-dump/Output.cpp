#include "Output.h"

namespace memprof::detail {

OutputFlag::OutputFlag(bool Required)
    : Path("output", cl::value_desc("FILE"), cl::init("-"),
           Required ? cl::Required : cl::Optional,
           cl::desc(Required ? "The file to write"
                             : "Write to FILE, not to standard output"),
           commandFlag()),
      Short(Letter{"o"}, cl::aliasopt(Path), cl::desc("Short for --output"),
            cl::NotHidden) {}

Error OutputFlag::checkNotAnInput() const { return Error::success(); }

Error OutputFlag::write(Console &Diag, bool IsText,
                        llvm::function_ref<Error(OutputFile &)> Write) const {
  return writeFile(Path, [&](OutputFile &Out) {
    if (Out.is_displayed() && !IsText)
      return fail("the output is binary, and would go to a terminal; name a "
                  "file with -o");
    if (Out.is_displayed())
      Diag.stopProgress();
    return Write(Out);
  });
}

} // namespace memprof::detail
