// Finding the pieces of a large JSON document, so that each is parsed alone.
#pragma once

#include "Support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace memprof::detail {

/// An export nests 4 deep. LLVM's parser recurses with no limit of its own.
inline constexpr size_t MaxJsonDepth = 32;

/// As a tree, a document takes ten times its size. This knows only where the
/// values of the top-level object, and the items of its lists, begin and end.
class JsonOutline {
public:
  /// Errors start with "line N: ".
  static Expected<JsonOutline> scan(StringRef Text);

  bool has(StringRef Key) const { return Members.contains(Key); }
  /// null if there is no such key.
  Expected<llvm::json::Value> value(StringRef Key) const;
  /// The text of each item; none if there is no such key.
  Expected<ArrayRef<StringRef>> items(StringRef Key) const;

  Expected<llvm::json::Value> parse(StringRef Piece) const;
  /// A failure that names the line on which \p Piece begins.
  Error reject(StringRef Piece, const std::string &Cause) const;
  Error rejectKey(StringRef Key, const std::string &Cause) const;

private:
  struct Member {
    StringRef Text;
    std::vector<StringRef> Items;
  };

  Error expect(StringRef &Rest, char Wanted) const;
  Expected<StringRef> takeValue(StringRef &Rest) const;
  Error takeMember(StringRef &Rest);

  StringRef Text;
  llvm::StringMap<Member> Members;
};

} // namespace memprof::detail
