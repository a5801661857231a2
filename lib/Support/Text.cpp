#include "Support/Text.h"

#include "Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace memprof::detail {

/// Whether \p Code would break a line or change how other text is shown.
static bool isControl(llvm::UTF32 Code) {
  // YAML 1.1 and JavaScript end a line at U+2028 and U+2029.
  bool EndsLine = Code == 0x2028 || Code == 0x2029;
  // Unicode's Bidi_Control characters reorder the text around them.
  bool SetsDirection = Code == 0x61c || Code == 0x200e || Code == 0x200f ||
                       (Code >= 0x202a && Code <= 0x202e) ||
                       (Code >= 0x2066 && Code <= 0x2069);
  return Code < 0x20 || (Code >= 0x7f && Code < 0xa0) || EndsLine ||
         SetsDirection;
}

std::string printable(StringRef Text) {
  std::string Out(Text.begin(), llvm::find_if_not(Text, [](char C) {
                    return llvm::isPrint(C);
                  }));
  Text = Text.drop_front(Out.size());
  while (!Text.empty()) {
    const llvm::UTF8 *Next = Text.bytes_begin();
    llvm::UTF32 Code = 0;
    bool Valid =
        llvm::convertUTF8Sequence(&Next, Text.bytes_end(), &Code,
                                  llvm::strictConversion) == llvm::conversionOK;
    StringRef Char = Text.take_front(Valid ? Next - Text.bytes_begin() : 1);
    if (!Valid || isControl(Code))
      for (char Byte : Char)
        Out += "\\x" + llvm::toHex(StringRef(&Byte, 1), /*LowerCase=*/true);
    else
      Out += Char;
    Text = Text.drop_front(Char.size());
  }
  return Out;
}

std::string countOf(uint64_t Count, StringRef Noun) {
  StringRef Plural = Noun.ends_with("s") ? "es" : "s";
  return formatStr("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

std::string listOf(ArrayRef<std::string> Items, size_t Most) {
  std::string Out = llvm::join(Items.take_front(Most), ", ");
  if (Items.size() > Most)
    Out += formatStr(" and {0} more", Items.size() - Most);
  return printable(Out);
}

std::string percentOf(uint64_t Part, uint64_t Whole) {
  return formatStr("{0:P1}", Whole ? static_cast<double>(Part) /
                                         static_cast<double>(Whole)
                                   : 0.0);
}

} // namespace memprof::detail
