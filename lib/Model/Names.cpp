#include "Model/Names.h"

#include "Model/Demangle.h"
#include "Model/Runtime.h"
#include "Support/Error.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

namespace memprof::detail {

static constexpr size_t LongestTemplateList = 14;
static constexpr size_t LongestParameterList = 40;

/// The first of \p Prefixes that \p Text starts with, or nothing.
static StringRef prefixAmong(StringRef Text,
                             std::initializer_list<StringRef> Prefixes) {
  for (StringRef Prefix : Prefixes)
    if (Text.starts_with(Prefix))
      return Prefix;
  return {};
}

/// The length of a token at the start of \p Text whose angle brackets enclose
/// nothing, or 0.
static size_t operatorLength(StringRef Text) {
  size_t Keyword = Text.starts_with("operator") ? 8 : 0;
  if (!Keyword)
    return prefixAmong(Text, {"->", " < ", " > ", " <= ", " >= ", " << "})
        .size();
  return Keyword +
         prefixAmong(Text.drop_front(Keyword), {"<=>", "<<", ">>", "<", ">"})
             .size();
}

std::string shortenTemplates(StringRef Name) {
  std::string Out;
  size_t Depth = 0;
  size_t Opened = 0;
  while (!Name.empty()) {
    StringRef Noise = prefixAmong(Name, {"__cxx11::", "__1::", "[abi:cxx11]"});
    if (!Noise.empty() && (Noise[0] == '[' || Out.ends_with("std::"))) {
      Name = Name.drop_front(Noise.size());
      continue;
    }
    StringRef Token =
        Name.take_front(std::max<size_t>(1, operatorLength(Name)));
    Name = Name.drop_front(Token.size());
    Out += Token;
    if (Token == "<" && Depth++ == 0)
      Opened = Out.size();
    if (Token != ">" || !Depth)
      continue;
    if (--Depth == 0 && Out.size() - Opened - 1 > LongestTemplateList)
      Out.replace(Opened, std::string::npos, ">");
  }
  return Out;
}

static std::string shortenAndFree(char *Text) {
  std::string Short = shortenTemplates(Text ? Text : "");
  std::free(Text);
  return Short;
}

/// Empty unless \p Linkage is a mangled function name.
static std::string shortSignature(StringRef Linkage) {
  // What follows a dot marks a clone or a part of the same source function.
  std::string Mangled = Linkage.split('.').first.str();
  llvm::ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Mangled.c_str()) || !Parts.isFunction())
    return {};
  std::string Parameters =
      shortenAndFree(Parts.getFunctionParameters(nullptr, nullptr));
  return shortenAndFree(Parts.getFunctionName(nullptr, nullptr)) +
         (Parameters.size() > LongestParameterList ? "(...)" : Parameters);
}

DisplayName nameFunction(const Function &F) {
  DisplayName Name;
  Name.Linkage = F.Name.empty() ? formatStr("{0:x}", F.Guid) : F.Name;
  std::optional<std::string> Demangled = demangle(Name.Linkage);
  Name.Demangled = Demangled.value_or(Name.Linkage);
  if (Demangled)
    Name.Short = shortSignature(Name.Linkage);
  if (Name.Short.empty())
    Name.Short = shortenTemplates(Name.Demangled);
  Name.Short = printable(Name.Short);
  Name.IsStandard =
      roleOf(Name.Linkage) != Role::Program ||
      !prefixAmong(Name.Short, {"std::", "__gnu_cxx::", "__cxxabiv1::",
                                "__libc_", "__cxa_"})
           .empty();
  return Name;
}

} // namespace memprof::detail
