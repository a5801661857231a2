#include "Formats/Yaml/Parsing.h"

#include "Formats/Raw/RawFormat.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

Segment parseSegment(const YamlNode &Node) {
  Node.allowOnly({"BuildId", "Start", "End", "Offset"});
  Segment S{Node["Start"].number(), Node["End"].number(),
            Node["Offset"].number(), Node["BuildId"].text().lower()};
  if (S.BuildId == "<none>")
    S.BuildId.clear();
  if (S.BuildId.size() % 2 || S.BuildId.size() > 2 * raw::BuildIdSpace ||
      !llvm::all_of(S.BuildId, llvm::isHexDigit))
    Node["BuildId"].reject(formatStr(
        "expected <None> or up to {0} bytes in hex", raw::BuildIdSpace));
  if (S.End < S.Start)
    Node.reject("expected a segment whose End is not before its Start");
  return S;
}

void parseMib(const YamlNode &Node, Mib &Stats,
              std::vector<uint64_t> &Histogram, StringRef OtherKey) {
  for (const YamlNode &Entry : Node.entries()) {
    if (std::optional<Field> F = findField(Entry.Key)) {
      uint64_t Value = Entry.number();
      Stats.set(*F, *F == Field::AccessHistogram ? 0 : Value);
    } else if (Entry.Key != "AccessHistogramValues") {
      if (OtherKey.empty() || Entry.Key != OtherKey)
        Entry.reject("unknown key; expected a MIB field, such as AllocCount");
    } else if (Entry.Type == YamlNode::Scalar) {
      // llvm-profdata prints the cells as words.
      llvm::SmallVector<StringRef> Words;
      llvm::SplitString(Entry.Text, Words);
      for (StringRef Word : Words)
        Histogram.push_back(Entry.parseNumber(Word));
    } else {
      for (const YamlNode &Cell : Entry.items())
        Histogram.push_back(Cell.number());
    }
  }
  if (Histogram.empty())
    return;
  if (Stats.has(Field::AccessHistogramSize) &&
      Stats[Field::AccessHistogramSize] != Histogram.size())
    Node["AccessHistogramSize"].reject(
        formatStr("there are {0} AccessHistogramValues", Histogram.size()));
  Stats.set(Field::AccessHistogramSize, Histogram.size());
}

} // namespace memprof::detail
