#include "Model/Names/DisplayName.h"

#include "Model/Names/Demangle.h"
#include "Model/Runtime.h"
#include "Support/Error.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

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
    // Most characters begin none of the tokens below.
    StringRef Plain = Name.take_until([](char C) {
      return C == '_' || C == '[' || C == '<' || C == '>' || C == 'o' ||
             C == '-' || C == ' ';
    });
    Out += Plain;
    Name = Name.drop_front(Plain.size());
    StringRef Noise = prefixAmong(Name, {"__cxx11::", "__1::", "[abi:cxx11]"});
    if (!Noise.empty() && (Noise[0] == '[' || Out.ends_with("std::"))) {
      Name = Name.drop_front(Noise.size());
      continue;
    }
    StringRef Token =
        Name.take_front(std::max<size_t>(1, operatorLength(Name)));
    Name = Name.drop_front(Token.size());
    Out += Token;
    // In Rust's "<Type as Trait>::method", the first brackets are not template
    // arguments.
    if (Token == "<" && Out.find_first_not_of('<') != std::string::npos &&
        Depth++ == 0)
      Opened = Out.size();
    if (Token != ">" || !Depth)
      continue;
    if (--Depth == 0 && Out.size() - Opened - 1 > LongestTemplateList)
      Out.replace(Opened, std::string::npos, ">");
  }
  return Out;
}

/// Empty unless \p Linkage is a function's name.
static std::string shortSignature(StringRef Linkage) {
  std::optional<Signature> Parts = signatureOf(Linkage);
  if (!Parts)
    return {};
  std::string Parameters = shortenTemplates(Parts->Parameters);
  return shortenTemplates(Parts->Name) +
         (Parameters.size() > LongestParameterList ? "(...)" : Parameters);
}

/// Whether a Rust path or type is in the standard crates, or is built in.
static bool isStandardRustPath(StringRef Path) {
  while (true) {
    StringRef Noise =
        prefixAmong(Path, {"<", "&", "*", "[", "(", "mut ", "const ", "dyn "});
    if (Noise.empty())
      break;
    Path = Path.drop_front(Noise.size());
  }
  StringRef Crate =
      Path.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
  return !Path.drop_front(Crate.size()).starts_with("::") ||
         llvm::is_contained({"std", "core", "alloc", "hashbrown", "__rustc"},
                            Crate);
}

static bool isStandard(const DisplayName &Name, bool IsDemangled) {
  StringRef Short = Name.Short;
  Mangling Scheme = manglingOf(Name.Linkage);
  if (IsDemangled &&
      (Scheme == Mangling::Rust || Scheme == Mangling::LegacyRust))
    // An impl is the user's if either its type or its trait is.
    return isStandardRustPath(Short) &&
           (!Short.starts_with("<") ||
            isStandardRustPath(Short.rsplit(" as ").second));
  // LLVM can read few of D's signatures, so these go by the mangled name.
  return roleOf(Name.Linkage) != Role::Program ||
         !prefixAmong(Short, {"std::", "__gnu_cxx::", "__cxxabiv1::", "__libc_",
                              "__cxa_"})
              .empty() ||
         !prefixAmong(Name.Linkage,
                      {"__rust_", "__rdl_", "__rg_", "_D3std", "_D4core",
                       "_D2rt", "_D6object", "_d_new", "_d_alloc", "_d_array"})
              .empty();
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
  Name.IsStandard = isStandard(Name, Demangled.has_value());
  return Name;
}

} // namespace memprof::detail
