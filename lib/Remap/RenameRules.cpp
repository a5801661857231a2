#include "Remap/RenameRules.h"

#include "Profile/Guid.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/SymbolRemappingReader.h"

namespace memprof {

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
  // No name is all digits, and a dump prints its GUIDs so.
  if (uint64_t Guid = 0; !Text.getAsInteger(10, Guid))
    return FunctionName{Guid, {}};
  if (Text.empty() || Text.find_first_of(" \t(") != StringRef::npos)
    return fail("expected one linkage (mangled) name or GUID, found '{0}'",
                printable(Text.take_front(200)));
  return FunctionName{guidOf(Text), canonicalName(Text).str()};
}

Expected<std::vector<FunctionName>> parseNameList(llvm::MemoryBufferRef File) {
  std::vector<FunctionName> Names;
  if (Error Failure = forEachLine(File, [&](StringRef Line) {
        return FunctionName::parse(Line).moveInto(Names.emplace_back());
      }))
    return Failure;
  return Names;
}

RenameRules::RenameRules() = default;
RenameRules::RenameRules(RenameRules &&) noexcept = default;
RenameRules &RenameRules::operator=(RenameRules &&) noexcept = default;
RenameRules::~RenameRules() = default;

Error RenameRules::addLine(StringRef Line) {
  llvm::SmallVector<StringRef, 3> Words;
  llvm::SplitString(Line, Words);
  bool HasKind = llvm::is_contained({"name", "type", "encoding"}, Words[0]);
  if (Words.size() != (HasKind ? 3 : 2))
    return fail("expected 'name|type|encoding FRAGMENT FRAGMENT' or 'OLD NEW', "
                "found '{0}'",
                printable(Line.take_front(200)));

  if (HasKind) {
    if (Line.size() > MaxMangledLength)
      return fail("the rule is longer than the limit of {0} characters",
                  MaxMangledLength);
    if (!Equivalences)
      Equivalences = std::make_unique<llvm::SymbolRemappingReader>();
    Kept.push_back(
        llvm::MemoryBuffer::getMemBufferCopy(llvm::join(Words, " ")));
    return llvm::handleErrors(Equivalences->read(*Kept.back()),
                              [](const llvm::SymbolRemappingParseError &Cause) {
                                return fail("{0}",
                                            printable(Cause.getMessage()));
                              });
  }

  FunctionName Old;
  FunctionName New;
  if (Error Failure = FunctionName::parse(Words[0]).moveInto(Old))
    return Failure;
  if (Error Failure = FunctionName::parse(Words[1]).moveInto(New))
    return Failure;
  if (Exact.try_emplace(Old.Guid, New).first->second.Guid != New.Guid)
    return fail("an earlier line renames '{0}' differently",
                printable(Words[0]));
  return Error::success();
}

Expected<RenameRules> RenameRules::parse(llvm::MemoryBufferRef File) {
  RenameRules Rules;
  if (Error Failure = forEachLine(
          File, [&](StringRef Line) { return Rules.addLine(Line); }))
    return Failure;
  return Rules;
}

RenameRules::Key RenameRules::keyOf(StringRef Name) {
  if (!Equivalences || Name.empty() || Name.size() > MaxMangledLength)
    return 0;
  auto [It, IsNew] = Keys.try_emplace(Name);
  if (IsNew)
    It->second = Equivalences->insert(It->first());
  return It->second;
}

} // namespace memprof
