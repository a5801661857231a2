#include "Formats/Yaml/YamlReader.h"

#include "Formats/Yaml/ProfileParser.h"
#include "Formats/Yaml/RawParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace memprof::detail {

static const std::initializer_list<StringRef> TopLevelKeys = {
    "MemprofProfile", "HeapProfileRecords", "DataAccessProfiles", "MemprofRaw"};

/// Drops what may come before the first key. Tells if "---" was among it.
static bool skipPreamble(StringRef &Text) {
  bool HasMarker = false;
  Text.consume_front("\xEF\xBB\xBF");
  while (true) {
    Text = Text.ltrim(" \t\r\n{\"'");
    if (Text.consume_front("---"))
      HasMarker = true;
    else if (Text.starts_with("#") || Text.starts_with("%"))
      Text = Text.substr(Text.find_first_of("\r\n"));
    else
      return HasMarker;
  }
}

StringRef firstYamlKey(StringRef Text) {
  skipPreamble(Text);
  StringRef Key = Text.take_while(llvm::isAlnum);
  return Text.substr(Key.size()).ltrim("\"' \t").starts_with(":") ? Key : "";
}

YamlGuess looksLikeYaml(StringRef Text) {
  // yaml-cpp decodes it.
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return YamlGuess::Maybe;
  StringRef Key = firstYamlKey(Text);
  if (llvm::is_contained(TopLevelKeys, Key))
    return YamlGuess::Yes;
  return !Key.empty() || skipPreamble(Text) ? YamlGuess::Maybe : YamlGuess::No;
}

Expected<YamlContent> readYaml(StringRef Name, StringRef Text,
                               Diagnostics &Diag, unsigned /*Threads*/) {
  YamlContent Content;
  RawParser Raw;
  auto Parser = std::make_unique<ProfileParser>();
  auto Visit = [&](StringRef Path, const YamlNode &Node) {
    if (!Path.empty())
      return Raw.take(Path, Node) || Parser->take(Path, Node);
    Node.allowOnly(TopLevelKeys);
    Node["MemprofRaw"].expect(YamlNode::List);
    Content.RawBytes += Raw.takeBytes();
    // llvm-profdata prints an empty profile as an empty map.
    if (Node &&
        (Node.entries().size() != 1 || Node.entries()[0].Key != "MemprofRaw")) {
      Content.Profiles.push_back(Parser->finish(Node, Diag));
      Parser = std::make_unique<ProfileParser>();
    }
    return true;
  };
  if (Error Failure = parseYaml(Name, Text, Visit))
    return Failure;
  if (Content.Profiles.empty() && Content.RawBytes.empty())
    return fail("{0}:1: the YAML is empty: expected entries under one of {1}",
                Name, llvm::join(TopLevelKeys, ", "));
  return Content;
}

} // namespace memprof::detail
