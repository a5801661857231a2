#include "Yaml/Scalar.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLTraits.h"

using llvm::StringRef;

namespace memprof {

/// Whether plain \p Text would be a null, a boolean or a number.
static bool readsAsOtherType(StringRef Text) {
  for (StringRef Word :
       {"~", "null", "true", "false", "yes", "no", "on", "off", "=", "<<"})
    if (Text.equals_insensitive(Word))
      return true;
  bool Binary = Text.starts_with("0b") &&
                Text.find_first_not_of("01", 2) == StringRef::npos;
  return Binary || llvm::yaml::isNumeric(Text) ||
         (llvm::isDigit(Text[0]) &&
          Text.find_first_not_of("0123456789_:.-") == StringRef::npos);
}

// llvm::yaml::needsQuotes errs on the safe side, and would quote names that
// llvm-profdata prints, and YAML reads, plain.
std::string yamlScalar(StringRef Text) {
  if (printable(Text) != Text)
    return '"' + llvm::yaml::escape(Text, /*EscapePrintable=*/true) + '"';
  if (!Text.empty() && !StringRef("-?:,[]{}#&*!|>'\"%@` ").contains(Text[0]) &&
      !Text.ends_with(" ") && !Text.ends_with(":") && !Text.contains(": ") &&
      !Text.contains(" #") && !readsAsOtherType(Text))
    return Text.str();
  std::string Quoted = "'";
  for (char C : Text)
    Quoted.append(C == '\'' ? 2 : 1, C);
  return Quoted + "'";
}

} // namespace memprof
