#include "Formats/Yaml/YamlTree.h"

#include "Support/Text.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <istream>
#include <map>

namespace memprof::detail {

namespace {
/// No map of ours has more keys, and the check for repeats is quadratic.
constexpr size_t MaxKeys = 64;

class TreeBuilder : public YAML::EventHandler {
public:
  TreeBuilder(YamlVisitor Visit, uint64_t AliasBudget)
      : Visit(Visit), AliasBudget(AliasBudget) {}

  void OnDocumentStart(const YAML::Mark &At) override {
    // At a stray ',' yaml-cpp reports empty documents for ever.
    if (std::exchange(DocumentStart, At.pos) == At.pos)
      throw YAML::ParserException(At,
                                  "expected a key, found stray punctuation");
    Anchors.clear();
    Log.clear();
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    handle({YamlNode::Null, lineOf(At)}, Anchor);
  }
  void OnScalar(const YAML::Mark &At, const std::string &,
                YAML::anchor_t Anchor, const std::string &Value) override {
    handle({YamlNode::Scalar, lineOf(At), Value}, Anchor);
  }
  void OnSequenceStart(const YAML::Mark &At, const std::string &,
                       YAML::anchor_t Anchor,
                       YAML::EmitterStyle::value) override {
    handle({YamlNode::List, lineOf(At)}, Anchor);
  }
  void OnMapStart(const YAML::Mark &At, const std::string &,
                  YAML::anchor_t Anchor, YAML::EmitterStyle::value) override {
    handle({YamlNode::Map, lineOf(At)}, Anchor);
  }
  void OnSequenceEnd() override { handle({}, YAML::NullAnchor); }
  void OnMapEnd() override { handle({}, YAML::NullAnchor); }

  void OnAlias(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    auto [Begin, End] = Anchors[Anchor];
    if (End == 0)
      throw YAML::ParserException(At, "an alias lies inside its own anchor");
    for (size_t I = Begin; I < End; ++I) {
      uint64_t Cost = 16 + Log[I].Text.size();
      if (Cost > AliasBudget)
        throw YAML::ParserException(
            At,
            formatStr("aliases expand past the limit of {0} times the file's "
                      "size",
                      MaxAliasRatio));
      AliasBudget -= Cost;
      handle(Log[I], YAML::NullAnchor);
    }
  }

private:
  struct Event {
    std::optional<YamlNode::Kind> Starts; ///< Empty at the end of a collection.
    unsigned Line = 0;
    std::string Text;
  };
  struct Level {
    YamlNode Node;
    size_t PathSize;
    YAML::anchor_t Anchor;
    /// In a map: the key whose value comes next.
    std::optional<YamlNode> Key;
  };

  static unsigned lineOf(const YAML::Mark &At) { return At.line + 1; }

  void handle(Event E, YAML::anchor_t Anchor) {
    // Items are released as they finish, so an alias replays events.
    if (Anchor) {
      Anchors[Anchor] = {Log.size(), 0};
      ++OpenAnchors;
    }
    if (OpenAnchors)
      Log.push_back(E);
    bool Nests = E.Starts == YamlNode::List || E.Starts == YamlNode::Map;
    if (E.Starts)
      begin({*E.Starts, E.Line, {}, std::move(E.Text)}, Anchor);
    if (!Nests)
      finish();
  }

  void begin(YamlNode Node, YAML::anchor_t Anchor) {
    size_t PathSize = Path.size();
    if (!Open.empty()) {
      const Level &Parent = Open.back();
      if (Parent.Key) {
        Node.Key = Parent.Key->Text;
        Node.Line = Parent.Key->Line;
      } else if (Parent.Node.Is == YamlNode::List) {
        Node.Key = Parent.Node.Key;
      } else if (Node.Is != YamlNode::Scalar) {
        Node.reject("expected a key, found no plain text before the colon");
      }
      Path.append(Path.empty() ? "" : "/").append(Parent.Key ? Node.Key : "-");
    }
    if (Open.size() > MaxYamlDepth)
      Node.reject(
          formatStr("nested deeper than the limit of {0}", MaxYamlDepth));
    Open.push_back({std::move(Node), PathSize, Anchor});
  }

  void finish() {
    Level Done = std::move(Open.back());
    Open.pop_back();
    if (Done.Anchor) {
      Anchors[Done.Anchor].second = Log.size();
      --OpenAnchors;
    }
    if (Open.empty()) {
      Visit("", Done.Node);
    } else if (Level &Parent = Open.back(); Parent.Node.Is == YamlNode::List) {
      if (!Visit(Path, Done.Node))
        Parent.Node.Children.push_back(std::move(Done.Node));
    } else if (!Parent.Key) {
      Parent.Key = std::move(Done.Node);
    } else {
      std::vector<YamlNode> &Entries = Parent.Node.Children;
      if (std::ranges::count(Entries, Done.Node.Key, &YamlNode::Key))
        Done.Node.reject("given twice");
      if (Entries.size() == MaxKeys)
        Done.Node.reject(formatStr("more than {0} keys in one map", MaxKeys));
      Entries.push_back(std::move(Done.Node));
      Parent.Key.reset();
    }
    Path.resize(Done.PathSize);
  }

  YamlVisitor Visit;
  uint64_t AliasBudget;
  int DocumentStart = -1;
  std::vector<Level> Open;
  std::string Path;
  std::vector<Event> Log;
  std::map<YAML::anchor_t, std::pair<size_t, size_t>> Anchors;
  size_t OpenAnchors = 0;
};

struct MemoryStreamBuffer : std::streambuf {
  explicit MemoryStreamBuffer(StringRef Text) {
    char *Begin = const_cast<char *>(Text.data());
    setg(Begin, Begin, Begin + Text.size());
  }
};
} // namespace

/// yaml-cpp queues a token for every opening bracket before it reports the
/// first, so a long run of them must be refused before it starts.
static Error checkBrackets(StringRef Name, StringRef Text) {
  // Far above the limit, as this cannot tell brackets from text.
  constexpr size_t MostOpen = 1000;
  size_t Open = 0;
  char Before = ' ';
  for (const char &C : Text) {
    bool Opens =
        (C == '[' || C == '{') && StringRef(" \t\r\n,:[{").contains(Before);
    Before = C;
    if (Open && (C == ']' || C == '}'))
      --Open;
    else if (Opens && ++Open > MostOpen)
      return fail("{0}:{1}: nested deeper than the limit of {2}", Name,
                  std::count(Text.begin(), &C, '\n') + 1, MaxYamlDepth);
  }
  return Error::success();
}

/// yaml-cpp's messages for these name only the consequence.
static StringRef likelyCause(StringRef Text) {
  if (Text.contains('\r') && !Text.contains('\n'))
    return " (its lines end in a bare CR; save it with LF or CRLF)";
  if (Text.contains("\n\t"))
    return " (lines are indented with tabs, where YAML needs spaces)";
  if (Text.contains("\u00a0"))
    return " (the text has no-break spaces, which YAML does not take for "
           "blanks)";
  return "";
}

Error parseYaml(StringRef Name, StringRef Text, YamlVisitor Visit) {
  if (Error Failure = checkBrackets(Name, Text))
    return Failure;
  MemoryStreamBuffer Buffer(Text);
  std::istream Stream(&Buffer);
  TreeBuilder Builder(Visit, AliasAllowance + MaxAliasRatio * Text.size());
  try {
    YAML::Parser Parser(Stream);
    while (Parser.HandleNextDocument(Builder)) {
    }
  } catch (const YAML::Exception &Failure) {
    return fail("{0}:{1}: {2}{3}", Name, std::max(Failure.mark.line, 0) + 1,
                printable(Failure.msg), likelyCause(Text));
  }
  return Error::success();
}

} // namespace memprof::detail
