// Builds the trees that a YamlVisitor takes from a stream of YAML events.
#pragma once

#include "Formats/Yaml/YamlTree.h"

#include <deque>

namespace memprof::detail {

/// Rejects, as YamlNode does, what no dialect of ours has: repeated keys, keys
/// that are not text, and great depth.
class TreeBuilder {
public:
  explicit TreeBuilder(YamlVisitor Visit) : Visit(Visit) {}

  /// A scalar or a null. \p Text must outlive the visits that it is part of.
  void leaf(YamlNode::Kind Type, unsigned Line, StringRef Text = {});
  /// \p Rest is the file from the start of this list or map.
  void open(YamlNode::Kind Type, unsigned Line, StringRef Rest = {});
  void close();

  /// A copy of \p Text that lasts as long as leaf() needs it to.
  StringRef keep(StringRef Text) { return Texts.emplace_back(Text); }

private:
  struct Level {
    YamlNode Node;
    // These are the sizes that TreeBuilder's members of the same names had when
    // this level was opened.
    size_t Path;
    size_t Siblings;
    size_t Store;
    size_t Texts;
    /// In a map: the key whose value comes next.
    bool HasKey = false;
    unsigned KeyLine = 0;
    StringRef Key;
  };

  void place(YamlNode &Node) const;
  bool adopt(const YamlNode &Node);

  YamlVisitor Visit;
  std::vector<Level> Open;
  std::string Path;
  /// The children so far of all open collections, and those of closed ones.
  /// Both are stacks, so that no node costs an allocation.
  std::vector<YamlNode> Siblings;
  std::vector<YamlNode> Store;
  std::deque<std::string> Texts;
};

} // namespace memprof::detail
