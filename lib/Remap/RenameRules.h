// A remapping file: which function names stand for which.
#pragma once

#include "Support/InputFile.h"

#include "llvm/ADT/StringMap.h"

#include <map>
#include <memory>

namespace llvm {
class SymbolRemappingReader;
} // namespace llvm

namespace memprof {

/// The demangler recurses, so longer names and rules match only exactly.
inline constexpr size_t MaxMangledLength = 16384;

/// A function as a user names it: by linkage name, or by a GUID after "0x".
struct FunctionName {
  uint64_t Guid = 0;
  std::string Name; ///< Canonical; empty if only the GUID was given.

  static Expected<FunctionName> parse(StringRef Text);
};

/// One name to a line. Errors start with "FILE:LINE: ".
Expected<std::vector<FunctionName>> parseNameList(llvm::MemoryBufferRef File);

class RenameRules {
public:
  /// Names with the same key are equivalent. 0 is no key.
  using Key = uintptr_t;

  RenameRules();
  RenameRules(RenameRules &&) noexcept;
  RenameRules &operator=(RenameRules &&) noexcept;
  ~RenameRules();

  /// Errors start with "FILE:LINE: ".
  static Expected<RenameRules> parse(llvm::MemoryBufferRef File);

  /// The `OLD NEW` lines, by the GUID of OLD.
  const std::map<uint64_t, FunctionName> &exact() const { return Exact; }
  /// Whether there are `name`, `type` or `encoding` lines.
  bool hasEquivalences() const { return Equivalences != nullptr; }

  Key keyOf(StringRef Name);

private:
  Error addLine(StringRef Line);

  std::map<uint64_t, FunctionName> Exact;
  std::unique_ptr<llvm::SymbolRemappingReader> Equivalences;
  // It keeps pointers into every text that it has parsed.
  std::vector<FileBytes> Kept;
  llvm::StringMap<Key> Keys;
};

} // namespace memprof
