#include "Formats/Yaml/GuidCheck.h"

#include "Model/Guid.h"
#include "Support/Text.h"

#include "llvm/Support/MD5.h"

#include <cmath>

namespace memprof::detail {

void GuidCheck::checkName(const YamlNode &Node, uint64_t Guid, StringRef Name) {
  // A printed name is canonical, and may lose another suffix in guidOf.
  uint64_t OfName = llvm::MD5Hash(Name);
  if (Guid == OfName || Guid == guidOf(Name))
    return;
  std::string Cause = formatStr("the GUID of SymbolName '{0}' is {1}, not {2}",
                                printable(Name.take_front(200)), OfName, Guid);
  // This also covers the tools that print only 15 digits.
  if (std::abs(static_cast<double>(Guid) - static_cast<double>(OfName)) <=
      static_cast<double>(OfName) * 1e-14)
    Node.reject(Cause + "; a tool that keeps numbers as doubles, such as jq, "
                        "has rounded it, and clang could not match it");
  if (Mismatch.empty())
    Mismatch = formatStr("line {0}: {1}; clang matches by the GUID and not by "
                         "the name",
                         Node.Line, Cause);
}

void GuidCheck::noteDecimal(const YamlNode &Node, uint64_t Guid) {
  if (HasExact || Guid < 1'000'000'000'000'000'000)
    return;
  // A double of this size is a multiple of 128. It is printed either exactly or
  // with at most 17 digits before the zeros.
  HasExact = Guid % 128 && Guid % 100;
  if (!FirstRounded) {
    FirstRounded = Guid;
    FirstRoundedLine = Node.Line;
  }
  HasSecondRounded |= Guid != *FirstRounded;
}

std::string GuidCheck::warning() const {
  if (HasExact || !HasSecondRounded)
    return Mismatch;
  return formatStr("line {0}: the GUIDs seem to have been rounded by a tool "
                   "that keeps numbers as doubles, such as jq; if so, clang "
                   "cannot match them",
                   FirstRoundedLine);
}

} // namespace memprof::detail
