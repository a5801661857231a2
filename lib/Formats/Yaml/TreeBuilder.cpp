#include "Formats/Yaml/TreeBuilder.h"

namespace memprof::detail {

/// No map of ours has more keys, and the check for repeats is quadratic.
static constexpr size_t MaxKeys = 64;

/// Gives \p Node the key and line of its place.
inline void TreeBuilder::place(YamlNode &Node) const {
  if (Open.empty())
    return;
  const Level &Parent = Open.back();
  if (Parent.HasKey) {
    Node.Key = Parent.Key;
    Node.Line = Parent.KeyLine;
  } else if (Parent.Node.Type == YamlNode::List) {
    Node.Key = Parent.Node.Key;
  } else {
    Node.reject("expected a key, found no plain text before the colon");
  }
  if (Open.size() > MaxYamlDepth)
    Node.reject(formatStr("nested deeper than the limit of {0}", MaxYamlDepth));
}

/// Hands a finished node to its parent; false if the visitor took it instead.
inline bool TreeBuilder::adopt(const YamlNode &Node) {
  if (Open.empty()) {
    Visit("", Node);
    return false;
  }
  Level &Parent = Open.back();
  if (std::exchange(Parent.HasKey, false)) {
    auto Entries = ArrayRef(Siblings).drop_front(Parent.Siblings);
    for (const YamlNode &Entry : Entries)
      if (Entry.Key == Node.Key)
        Node.reject("given twice");
    if (Entries.size() == MaxKeys)
      Node.reject(formatStr("more than {0} keys in one map", MaxKeys));
  } else if (Visit(Path, Node)) {
    return false;
  }
  Siblings.push_back(Node);
  return true;
}

void TreeBuilder::leaf(YamlNode::Kind Type, unsigned Line, StringRef Text) {
  if (Type == YamlNode::Scalar && !Open.empty())
    if (Level &Parent = Open.back();
        Parent.Node.Type == YamlNode::Map && !Parent.HasKey) {
      Parent.HasKey = true;
      Parent.Key = Text;
      Parent.KeyLine = Line;
      return;
    }
  YamlNode Node{.Type = Type, .Line = Line, .Text = Text};
  place(Node);
  adopt(Node);
}

void TreeBuilder::open(YamlNode::Kind Type, unsigned Line, StringRef Rest) {
  YamlNode Node{.Type = Type, .Line = Line, .Text = Open.empty() ? Rest : ""};
  place(Node);
  size_t PathSize = Path.size();
  if (!Open.empty() && Open.back().HasKey)
    Path.append(Path.empty() ? "" : "/").append(Node.Key);
  if (Type == YamlNode::List)
    Path.append(Path.empty() ? "-" : "/-");
  Open.push_back({Node, PathSize, Siblings.size(), Store.size(), Texts.size()});
}

void TreeBuilder::close() {
  Level Done = Open.back();
  Open.pop_back();
  Path.resize(Done.Path);
  auto Children = ArrayRef(Siblings).drop_front(Done.Siblings);
  if (Store.size() + Children.size() > UINT32_MAX)
    Done.Node.reject("too many values in one entry");
  Done.Node.Store = &Store;
  Done.Node.FirstChild = static_cast<uint32_t>(Store.size());
  Done.Node.ChildCount = static_cast<uint32_t>(Children.size());
  Store.insert(Store.end(), Children.begin(), Children.end());
  Siblings.resize(Done.Siblings);
  if (!adopt(Done.Node)) {
    Store.resize(Done.Store);
    Texts.resize(Done.Texts);
  }
}

} // namespace memprof::detail
