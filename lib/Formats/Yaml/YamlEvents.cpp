#include "Formats/Yaml/YamlEvents.h"

#include "Support/Text.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <istream>

namespace memprof::detail {

namespace {
class Translator : public YAML::EventHandler {
public:
  explicit Translator(llvm::function_ref<void(const YamlEvent &)> Handle)
      : Handle(Handle) {}

  void OnDocumentStart(const YAML::Mark &At) override {
    // At a stray ',' yaml-cpp reports empty documents for ever.
    if (std::exchange(DocumentStart, At.pos) == At.pos)
      throw YAML::ParserException(At,
                                  "expected a key, found stray punctuation");
    IsFirst = true;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    pass({YamlNode::Null, At, {}, Anchor});
  }
  void OnScalar(const YAML::Mark &At, const std::string &,
                YAML::anchor_t Anchor, const std::string &Value) override {
    pass({YamlNode::Scalar, At, Value, Anchor});
  }
  void OnSequenceStart(const YAML::Mark &At, const std::string &,
                       YAML::anchor_t Anchor,
                       YAML::EmitterStyle::value Style) override {
    pass({.Starts = YamlNode::List,
          .Mark = At,
          .Anchor = Anchor,
          .IsBlock = Style == YAML::EmitterStyle::Block});
  }
  void OnMapStart(const YAML::Mark &At, const std::string &,
                  YAML::anchor_t Anchor,
                  YAML::EmitterStyle::value Style) override {
    pass({.Starts = YamlNode::Map,
          .Mark = At,
          .Anchor = Anchor,
          .IsBlock = Style == YAML::EmitterStyle::Block});
  }
  void OnSequenceEnd() override { pass({}); }
  void OnMapEnd() override { pass({}); }
  void OnAlias(const YAML::Mark &At, YAML::anchor_t Anchor) override {
    pass({.Mark = At, .Anchor = Anchor, .IsAlias = true});
  }

private:
  void pass(YamlEvent Event) {
    Event.OpensDocument = std::exchange(IsFirst, false);
    Handle(Event);
  }

  llvm::function_ref<void(const YamlEvent &)> Handle;
  int DocumentStart = -1;
  bool IsFirst = false;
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
static void checkBrackets(StringRef Text) {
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
      YamlNode{
          .Line = static_cast<unsigned>(std::count(Text.begin(), &C, '\n') + 1)}
          .reject(
              formatStr("nested deeper than the limit of {0}", MaxYamlDepth));
  }
}

void scanYaml(StringRef Text,
              llvm::function_ref<void(const YamlEvent &)> Handle) {
  checkBrackets(Text);
  MemoryStreamBuffer Buffer(Text);
  std::istream Stream(&Buffer);
  Translator Events(Handle);
  YAML::Parser Parser(Stream);
  while (Parser.HandleNextDocument(Events)) {
  }
}

StringRef likelyCause(StringRef Text) {
  if (Text.contains('\r') && !Text.contains('\n'))
    return " (its lines end in a bare CR; save it with LF or CRLF)";
  if (Text.contains("\n\t"))
    return " (lines are indented with tabs, where YAML needs spaces)";
  if (Text.contains("\u00a0"))
    return " (the text has no-break spaces, which YAML does not take for "
           "blanks)";
  return "";
}

Error catchYamlErrors(StringRef Name, StringRef Text,
                      llvm::function_ref<void()> Parse) {
  try {
    Parse();
  } catch (const YAML::Exception &Err) {
    return fail("{0}:{1}: {2}{3}", Name, std::max(Err.mark.line, 0) + 1,
                printable(Err.msg), likelyCause(Text));
  }
  return Error::success();
}

} // namespace memprof::detail
