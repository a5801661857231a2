#include "Formats/Yaml/Scalar.h"

#include "Support/Error.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/YAMLTraits.h"

namespace memprof::detail {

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

/// By numeric escapes only: yaml-cpp misreads the named ones beyond ASCII.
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
  if (printable(Text) != Text)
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
