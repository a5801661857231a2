#include "Formats/Yaml/RawParser.h"

#include "Formats/Yaml/Parsing.h"
#include "Model/StackDepth.h"

namespace memprof::detail {

void RawParser::addBlock(const YamlNode &Node) {
  DumpDraft::Block &B = Dump.Blocks.emplace_back();
  B.StackId = Node["StackId"].number();
  parseMib(Node, B.Stats, B.Histogram, "StackId");
  for (const FieldInfo &Info : FieldTable)
    if (B.Stats[Info.Id] > Info.max())
      Node[Info.Name].number(Info.max());
  if (B.Stats[Field::AccessHistogramSize] != B.Histogram.size())
    Node["AccessHistogramSize"].reject("there are no AccessHistogramValues");
  BlockLines.push_back(Node.Line);
  OmitsFields |= !(fieldsOfRawVersion(3) - B.Stats.fields()).empty();
}

void RawParser::addStack(const YamlNode &Node) {
  Node.allowOnly({"StackId", "PCs"});
  DumpDraft::Stack S{Node["StackId"].number()};
  const YamlNode &PCs = Node.require("PCs");
  for (const YamlNode &PC : PCs.items()) {
    S.PCs.push_back(PC.number());
    if (!S.PCs.back())
      PC.reject("expected a PC, found 0");
  }
  if (auto Cause = refusalOfDepth(S.PCs.size()))
    PCs.reject(*Cause);
  if (StackIds.intern(S.Id) < Dump.Stacks.size())
    Node.reject(
        formatStr("this dump has a stack with StackId {0} already", S.Id));
  Dump.Stacks.push_back(std::move(S));
}

void RawParser::checkBlock(size_t Index) const {
  const DumpDraft::Block &B = Dump.Blocks[Index];
  auto Reject = [&](StringRef Key, const std::string &Cause) {
    YamlNode{.Line = BlockLines[Index], .Key = Key}.reject(Cause);
  };
  if (!StackIds.contains(B.StackId))
    Reject("StackId", formatStr("this dump has no stack {0}", B.StackId));
  for (const FieldInfo &Info : FieldTable)
    if (Info.FirstVersion > Dump.Version && B.Stats[Info.Id])
      Reject(Info.Name, formatStr("raw version {0} has no such field; it came "
                                  "with version {1}",
                                  Dump.Version, unsigned{Info.FirstVersion}));
}

void RawParser::finishDump(const YamlNode &Node) {
  Node.allowOnly({"Version", "Segments", "MIBs", "Stacks"});
  if (const YamlNode &Version = Node["Version"]) {
    Dump.Version = Version.number(UINT32_MAX);
    if (Dump.Version < 1 || Dump.Version > raw::NewestVersion)
      Version.reject(formatStr("expected 1 to {0}, found version {1}",
                               raw::NewestVersion, Dump.Version));
  }
  for (const YamlNode &Item : Node["Segments"].items()) {
    Dump.Segments.push_back(parseSegment(Item));
    if (!raw::hasBuildIds(Dump.Version) &&
        !Dump.Segments.back().BuildId.empty())
      Item["BuildId"].reject(
          formatStr("raw version {0} has none", Dump.Version));
  }
  Node["MIBs"].expect(YamlNode::List);
  Node["Stacks"].expect(YamlNode::List);
  for (size_t I = 0; I < Dump.Blocks.size(); ++I)
    checkBlock(I);

  appendRawDump(std::exchange(Dump, {}), Bytes);
  StackIds = {};
  BlockLines.clear();
}

bool RawParser::take(StringRef Path, const YamlNode &Node) {
  if (Path == "MemprofRaw/-/MIBs/-")
    addBlock(Node);
  else if (Path == "MemprofRaw/-/Stacks/-")
    addStack(Node);
  else if (Path == "MemprofRaw/-")
    finishDump(Node);
  else
    return false;
  return true;
}

} // namespace memprof::detail
