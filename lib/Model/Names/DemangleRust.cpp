#include "Model/Names/DemangleRust.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace memprof::detail {

namespace {
/// Walks a name as the demangler would, and only counts.
class RustMeter {
public:
  explicit RustMeter(StringRef Body) : Body(Body), Rest(Body) {}

  /// A path, a type or a generic argument, whose tags do not overlap.
  bool term();

private:
  bool spend(uint64_t Length) {
    Budget -= std::min(Length, Budget);
    return Budget != 0;
  }
  bool eat(StringRef Tag) { return Rest.consume_front(Tag); }
  uint64_t base62();
  bool identifier();
  bool constant();
  bool follow(bool (RustMeter::*Target)());
  bool termsToEnd();
  bool traitsToEnd();
  /// Passes over \p Tag and its number, if they come next. Always true.
  bool optional(StringRef Tag) {
    if (eat(Tag))
      base62();
    return true;
  }
  bool binder() { return !eat("G") || spend(base62()); }

  static constexpr unsigned MaxDepth = 500;
  StringRef Body;
  StringRef Rest;
  uint64_t Budget = MaxDemangledLength;
  unsigned Depth = 0;
};
} // namespace

uint64_t RustMeter::base62() {
  static constexpr StringRef Digits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  StringRef Number = Rest.take_while(llvm::isAlnum);
  Rest = Rest.substr(Number.size() + 1);
  spend(Number.size());
  uint64_t Value = 0;
  for (char Digit : Number)
    Value = Value * Digits.size() + Digits.find(Digit);
  return Number.empty() ? 0 : Value + 1;
}

bool RustMeter::identifier() {
  eat("u");
  size_t Length = 0;
  if (!eat("0") && Rest.consumeInteger(10, Length))
    return false;
  eat("_");
  Rest = Rest.substr(Length);
  return spend(Length);
}

bool RustMeter::follow(bool (RustMeter::*Target)()) {
  uint64_t Offset = base62();
  llvm::SaveAndRestore Elsewhere(Rest, Body.substr(Offset));
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  return Depth < MaxDepth && (this->*Target)();
}

bool RustMeter::constant() {
  if (eat("B"))
    return follow(&RustMeter::constant);
  if (!eat("p"))
    base62();
  return spend(1);
}

bool RustMeter::termsToEnd() {
  while (!eat("E"))
    if (!term())
      return false;
  return true;
}

bool RustMeter::traitsToEnd() {
  while (!eat("E"))
    if ((eat("p") && !identifier()) || !term())
      return false;
  return true;
}

bool RustMeter::term() {
  llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Rest.empty() || Depth >= MaxDepth || !spend(2))
    return false;
  char Tag = Rest.front();
  Rest = Rest.drop_front();
  switch (Tag) {
  case 'A':
    return term() && constant();
  case 'B':
    return follow(&RustMeter::term);
  case 'C':
    return optional("s") && identifier();
  case 'D':
    return binder() && traitsToEnd() && term();
  case 'F':
    if (!binder())
      return false;
    eat("U");
    return (!eat("K") || eat("C") || identifier()) && termsToEnd() && term();
  case 'I':
  case 'T':
    return termsToEnd();
  case 'K':
    return constant();
  case 'L':
    base62();
    return true;
  case 'M':
    return optional("s") && term() && term();
  case 'N':
    Rest = Rest.substr(1);
    return term() && optional("s") && identifier();
  case 'O':
  case 'P':
  case 'Q':
  case 'R':
  case 'S':
    return optional("L") && term();
  case 'X':
    return optional("s") && term() && term() && term();
  case 'Y':
    return term() && term();
  default:
    return llvm::isLower(Tag);
  }
}

bool isBoundedRustName(StringRef Linkage) {
  return RustMeter(Linkage.drop_front(2)).term();
}

/// What "$Code$" stands for, or 0.
static char unescape(StringRef Code) {
  if (uint8_t Ascii = 0; Code.consume_front("u"))
    return !Code.getAsInteger(16, Ascii) && Ascii < 0x7f
               ? static_cast<char>(Ascii)
               : '\0';
  return llvm::StringSwitch<char>(Code)
      .Case("LT", '<')
      .Case("GT", '>')
      .Case("LP", '(')
      .Case("RP", ')')
      .Case("RF", '&')
      .Case("BP", '*')
      .Case("SP", '@')
      .Case("C", ',')
      .Default('\0');
}

std::string unescapeLegacyRust(StringRef Name) {
  std::string Out;
  while (!Name.empty()) {
    // A part of the path may not begin with an escape.
    if (Name.starts_with("_$") && (Out.empty() || Out.ends_with("::")))
      Name = Name.drop_front();
    if (Name.consume_front("..")) {
      Out += "::";
      continue;
    }
    char Next = Name.front();
    Name = Name.drop_front();
    if (Next == '$')
      if (auto [Code, After] = Name.split('$'); unescape(Code)) {
        Next = unescape(Code);
        Name = After;
      }
    Out += Next;
  }
  return Out;
}

} // namespace memprof::detail
