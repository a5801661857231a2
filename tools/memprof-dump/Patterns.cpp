#include "Patterns.h"

#include "Analysis/Report/Report.h"
#include "Support/Text.h"

#include "llvm/ADT/StringSwitch.h"

namespace memprof::detail {

static StringRef posixSpellingOf(StringRef Escape) {
  return llvm::StringSwitch<StringRef>(Escape)
      .Case("\\d", "[0-9]")
      .Case("\\D", "[^0-9]")
      .Case("\\w", "[[:alnum:]_]")
      .Case("\\W", "[^[:alnum:]_]")
      .Case("\\s", "[[:space:]]")
      .Case("\\S", "[^[:space:]]")
      .Case("\\b", "[[:<:]] before a word, or [[:>:]] after it")
      .Default("");
}

Error checkPatternOf(StringRef Flag, StringRef Pattern, Diagnostics &Diag) {
  if (Error Err = checkPattern(Pattern))
    return inFile(Flag, std::move(Err));
  for (size_t At = Pattern.find('\\'); At != StringRef::npos;
       At = Pattern.find('\\', At + 2)) {
    StringRef Escape = Pattern.substr(At, 2);
    if (StringRef Posix = posixSpellingOf(Escape); !Posix.empty()) {
      Diag.warning(formatStr(
          "{0}: in the POSIX expression '{1}', {2} is only the letter {3}; "
          "write {4}",
          Flag, printable(Pattern), Escape, Escape.drop_front(), Posix));
      break;
    }
  }
  return Error::success();
}

} // namespace memprof::detail
