#include "Formats/Yaml/YamlTree.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <yaml-cpp/exceptions.h>

#include <array>
#include <charconv>

namespace memprof::detail {

static std::string quoted(StringRef Text) {
  constexpr size_t Most = 60;
  return "'" + printable(Text.take_front(Most)) +
         (Text.size() > Most ? "...'" : "'");
}

void YamlNode::reject(const std::string &Cause) const {
  YAML::Mark At;
  At.line = static_cast<int>(Line) - 1;
  throw YAML::ParserException(
      At, Key.empty() ? Cause : "key " + quoted(Key) + ": " + Cause);
}

void YamlNode::rejectKind(Kind Wanted) const {
  constexpr std::array Names = {"nothing", "a single value", "a list",
                                "keys and values"};
  reject(formatStr("expected {0}, found {1}", Names[Wanted],
                   Type == Scalar ? quoted(Text) : Names[Type]));
}

uint64_t YamlNode::parseNumber(StringRef Word, uint64_t Max) const {
  uint64_t Value = 0;
  bool IsHex = Word.starts_with("0x") || Word.starts_with("0X");
  auto [End, Err] =
      IsHex ? std::from_chars(Word.begin() + 2, Word.end(), Value, 16)
            : std::from_chars(Word.begin(), Word.end(), Value);
  if (Err != std::errc() || End != Word.end() || Value > Max)
    reject(formatStr("expected a whole number from 0 to {0}, found {1}", Max,
                     quoted(Word)));
  return Value;
}

uint64_t YamlNode::number(uint64_t Max) const {
  // A key without a value is what a cut-off line looks like.
  return Type == Null && Key.empty() ? 0 : parseNumber(text(), Max);
}

bool YamlNode::boolean() const {
  if (text() == "0" || Text == "false")
    return false;
  if (Text == "1" || Text == "true" || Text.equals_insensitive("true"))
    return true;
  if (!Text.equals_insensitive("false"))
    reject("expected true or false, found " + quoted(Text));
  return false;
}

void YamlNode::allowOnly(std::initializer_list<StringRef> Known) const {
  for (const YamlNode &Entry : entries())
    if (!llvm::is_contained(Known, Entry.Key))
      Entry.reject("unknown key; expected one of " + llvm::join(Known, ", "));
}

const YamlNode &YamlNode::operator[](StringRef Name) const {
  static const YamlNode Absent;
  for (const YamlNode &Entry : entries())
    if (Entry.Key == Name)
      return Entry;
  return Absent;
}

const YamlNode &YamlNode::require(StringRef Name) const {
  const YamlNode &Value = (*this)[Name];
  if (!Value)
    reject(formatStr("an entry lacks the key '{0}', or its value", Name));
  return Value;
}

} // namespace memprof::detail
