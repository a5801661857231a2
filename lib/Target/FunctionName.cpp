#include "Target/FunctionName.h"

#include "Model/Guid.h"
#include "Support/InputFile.h"
#include "Support/Text.h"

namespace memprof::detail {

Expected<FunctionName> FunctionName::parse(StringRef Text) {
  if (hasHiddenSpace(Text))
    return fail("'{0}' has a no-break or zero-width space in it",
                printable(Text.take_front(200)));
  if (StringRef Digits = Text; Digits.consume_front_insensitive("0x")) {
    uint64_t Guid = 0;
    if (Digits.getAsInteger(16, Guid))
      return fail("expected a 64-bit GUID in hex, found '{0}'",
                  printable(Text));
    return FunctionName{Guid, {}};
  }
  // A dump prints GUIDs in decimal, and no function name is all digits.
  if (uint64_t Guid = 0; !Text.getAsInteger(10, Guid))
    return FunctionName{Guid, {}};
  if (Text.empty() || Text.find_first_of(" \t(") != StringRef::npos)
    return fail("expected one linkage (mangled) name or GUID, found '{0}'",
                printable(Text.take_front(200)));
  return FunctionName{guidOf(Text), canonicalName(Text).str()};
}

Expected<std::vector<FunctionName>> parseNameList(llvm::MemoryBufferRef File) {
  std::vector<FunctionName> Names;
  if (Error Err = forEachLine(File, [&](StringRef Line) {
        return FunctionName::parse(Line).moveInto(Names.emplace_back());
      }))
    return Err;
  return Names;
}

} // namespace memprof::detail
