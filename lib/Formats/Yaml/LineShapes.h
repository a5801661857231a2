// Caches yaml-cpp's parse of a line, for all lines that differ from it only in
// their digits.
#pragma once

#include "Formats/Yaml/YamlTree.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"

namespace memprof::detail {

/// The events of one line that is parsed alone.
struct LineShape {
  struct Step {
    /// What begins here; nothing at the end of a list or map.
    std::optional<YamlNode::Kind> Starts;
    uint32_t Line = 0; ///< Not 0 only where a list or map in brackets wraps.
    /// Where it starts in the line, and a scalar's length there.
    uint32_t Offset = 0;
    uint32_t Size = 0;
    /// A scalar's value, if escapes make it differ from its text.
    const char *Decoded = nullptr;

    StringRef valueIn(StringRef Text) const {
      return {Decoded ? Decoded : Text.data() + Offset, Size};
    }
  };
  /// A dash, or a key, which is then the scalar Key.
  struct Block {
    YamlNode::Kind Type = YamlNode::List;
    uint32_t Column = 0;
    Step Key;
  };

  /// Empty if the line's meaning could depend on the lines around it.
  std::vector<Block> Blocks;
  /// What follows them; empty if that is left to the next lines.
  std::vector<Step> Value;
};

/// Millions of printed lines come in a few thousand shapes, once their digits
/// are masked. To YAML's syntax one digit is as good as another, so yaml-cpp
/// parses each shape once, and says where in such a line the values stand.
class LineShapes {
public:
  /// Valid until the next call; decoded values last as long as this object.
  const LineShape &of(StringRef Line);

private:
  const LineShape &find(StringRef Line, bool IsMasked);
  LineShape parse(StringRef Line, bool IsMasked);

  llvm::StringMap<LineShape> OfMasked;
  llvm::StringMap<LineShape> OfExact;
  size_t BytesHeld = 0;
  std::string Masked;
  llvm::BumpPtrAllocator Storage;
  llvm::StringSaver Values{Storage};
};

} // namespace memprof::detail
