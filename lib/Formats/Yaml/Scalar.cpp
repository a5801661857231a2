#include "Formats/Yaml/Scalar.h"

#include "Support/Error.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/YAMLTraits.h"

namespace memprof::detail {

/// The numbers and dates of YAML 1.1, which has more of them than 1.2.
static bool isNumberOrDate(StringRef Text) {
  static const llvm::Regex Forms(
      "^([-+]?(0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+"
      "|[0-9][0-9_]*(:[0-5]?[0-9])*(\\.[0-9_]*)?([eE][-+]?[0-9]+)?"
      "|\\.[0-9_]+([eE][-+]?[0-9]+)?|\\.(inf|Inf|INF))"
      "|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}"
      "(\\.[0-9]*)?( *(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?)$");
  return Forms.match(Text);
}

/// Whether plain \p Text would be a null, a boolean, a number or a date.
static bool readsAsOtherType(StringRef Text) {
  for (StringRef Word :
       {"~", "null", "true", "false", "yes", "no", "on", "off", "=", "<<"})
    if (Text.equals_insensitive(Word))
      return true;
  if (!llvm::isDigit(Text[0]))
    return (Text[0] == '+' || Text[0] == '.') &&
           (llvm::yaml::isNumeric(Text) || isNumberOrDate(Text));
  // This is a fast path for build ids, which seldom need the slow regular
  // expression.
  if (llvm::all_of(Text, llvm::isHexDigit))
    return llvm::yaml::isNumeric(Text) ||
           (Text.starts_with("0b") &&
            Text.find_first_not_of("01", 2) == StringRef::npos);
  return Text.find_first_not_of("0123456789_:.-") == StringRef::npos ||
         llvm::yaml::isNumeric(Text) || isNumberOrDate(Text);
}

std::string yamlComment(StringRef Text) {
  std::string Out = printable(Text);
  // The byte order mark, and the two codes that are no characters.
  for (StringRef Code : {"\xEF\xBB\xBF", "\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (size_t At = 0; (At = Out.find(Code, At)) != std::string::npos;)
      Out.replace(At, Code.size(),
                  printable(Code.take_front()) + printable(Code.drop_front()));
  return Out;
}

/// Uses only numeric escapes, because yaml-cpp misreads the named ones beyond
/// ASCII.
static std::string doubleQuoted(StringRef Text) {
  std::wstring Characters;
  llvm::ConvertUTF8toWide(llvm::json::isUTF8(Text) ? Text.str()
                                                   : llvm::json::fixUTF8(Text),
                          Characters);
  std::string Quoted = "\"";
  for (wchar_t Code : Characters)
    if (Code >= ' ' && Code <= '~' && Code != '"' && Code != '\\')
      Quoted += static_cast<char>(Code);
    else
      Quoted += formatStr(Code <= 0xff ? "\\x{0:X-2}" : "\\U{0:X-8}",
                          static_cast<int>(Code));
  return Quoted + '"';
}

// llvm::yaml::needsQuotes errs on the safe side, and would quote names that
// llvm-profdata prints, and YAML reads, plain.
std::string yamlScalar(StringRef Text) {
  if (yamlComment(Text) != Text)
    return doubleQuoted(Text);
  if (!Text.empty() && !StringRef("-?:,[]{}#&*!|>'\"%@` ").contains(Text[0]) &&
      !Text.ends_with(" ") && !Text.ends_with(":") && !Text.contains(": ") &&
      !Text.contains(" #") && !readsAsOtherType(Text))
    return Text.str();
  std::string Quoted = "'";
  for (char C : Text)
    Quoted.append(C == '\'' ? 2 : 1, C);
  return Quoted + "'";
}

} // namespace memprof::detail
