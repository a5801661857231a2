#include "Formats/Yaml/ProfileParser.h"

#include "Formats/Yaml/Parsing.h"
#include "Model/Guid.h"
#include "Model/StackDepth.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

FunctionId ProfileParser::parseFunction(const YamlNode &Node, StringRef Name) {
  if (Node.text().empty())
    Node.reject("expected a function's name or GUID, found nothing");
  if (hasHiddenSpace(Node.Text))
    Node.reject("expected a function's name or GUID, found a no-break or "
                "zero-width space in it");
  if (llvm::isDigit(Node.Text[0]) || Node.Text[0] == '-')
    return P.internFunction(Node.number(), Name);
  return P.internFunction(Node.text());
}

Frame ProfileParser::parseFrame(const YamlNode &Node) {
  Node.allowOnly({"Function", "SymbolName", "LineOffset", "Column", "Inline",
                  "IsInlineFrame"});
  StringRef Name = Node["SymbolName"].text();
  if (Name == "<None>")
    Name = {};
  if (Node["Inline"] && Node["IsInlineFrame"])
    Node["Inline"].reject("IsInlineFrame is given too");
  bool NameOnly = !Node["Function"] && !Name.empty();
  return {NameOnly ? P.internFunction(Name)
                   : parseFunction(Node.require("Function"), Name),
          static_cast<uint32_t>(Node.require("LineOffset").number(UINT32_MAX)),
          static_cast<uint32_t>(Node.require("Column").number(UINT32_MAX)),
          Node.require(Node["Inline"] ? "Inline" : "IsInlineFrame").boolean()};
}

StackId ProfileParser::parseStack(const YamlNode &Node) {
  if (auto Cause = refusalOfDepth(Node.items().size()))
    Node.reject(*Cause);
  std::vector<Frame> Frames;
  for (const YamlNode &Item : Node.items())
    Frames.push_back(parseFrame(Item));
  return Records.internStack(Frames);
}

void ProfileParser::addAllocSite(const YamlNode &Node) {
  Node.allowOnly({"Callstack", "MemInfoBlock"});
  Context &Site = AllocSites.emplace_back();
  Site.Stack = parseStack(Node.require("Callstack"));
  // A block without fields prints as a bare key.
  if (Node["MemInfoBlock"].Key.empty())
    Node.require("MemInfoBlock");
  parseMib(Node["MemInfoBlock"], Site.Stats, Site.Histogram);
}

/// A dump lists the frames of all call sites in one run, but each site ends at
/// its only frame that is not inlined.
void ProfileParser::addDumpedCall(const YamlNode &Node) {
  for (const YamlNode &Item : Node.items()) {
    OpenCall.push_back(parseFrame(Item));
    if (OpenCall.size() > MaxStackDepth)
      Item.reject(formatStr(
          "more than the limit of {0} frames in one call site", MaxStackDepth));
    if (!OpenCall.back().Inline)
      endDumpedCall();
  }
}

void ProfileParser::endDumpedCall() {
  if (!OpenCall.empty())
    CallSites.push_back({.Stack = Records.internStack(OpenCall)});
  OpenCall.clear();
}

void ProfileParser::addCallSite(const YamlNode &Node) {
  // LLVM 20 wrote a call site as a bare list of frames.
  if (Node.Is == YamlNode::List) {
    CallSites.push_back({.Stack = parseStack(Node)});
    return;
  }
  Node.allowOnly({"Frames", "CalleeGuids"});
  CallSite Site{.Stack = parseStack(Node.require("Frames"))};
  for (const YamlNode &Callee : Node["CalleeGuids"].items())
    Site.Callees.push_back(parseFunction(Callee));
  CallSites.push_back(std::move(Site));
}

void ProfileParser::finishRecord(const YamlNode &Node, StringRef GuidKey) {
  Node.allowOnly({GuidKey, "AllocSites", "CallSites"});
  Node["AllocSites"].expect(YamlNode::List);
  Node["CallSites"].expect(YamlNode::List);
  endDumpedCall();
  Records.beginRecord(parseFunction(Node.require(GuidKey)));
  for (Context &Site : std::exchange(AllocSites, {}))
    Records.addAllocSite(Site.Stack, Site.Stats, std::move(Site.Histogram));
  for (CallSite &Site : std::exchange(CallSites, {}))
    Records.addCallSite(Site.Stack, std::move(Site.Callees));
}

bool ProfileParser::take(StringRef Path, const YamlNode &Node) {
  bool IsDump = Path.consume_front("MemprofProfile/Records/-");
  if (!IsDump && !Path.consume_front("HeapProfileRecords/-"))
    return false;
  if (Path.empty())
    finishRecord(Node, IsDump ? "FunctionGUID" : "GUID");
  else if (Path == "/AllocSites/-")
    addAllocSite(Node);
  else if (Path == "/CallSites/-")
    IsDump ? addDumpedCall(Node) : addCallSite(Node);
  else
    return false;
  return true;
}

void ProfileParser::readDumpHead(const YamlNode &Node, Diagnostics &Diag) {
  Node.allowOnly({"Summary", "Segments", "Records"});
  Node["Records"].expect(YamlNode::List);
  for (const YamlNode &Item : Node["Segments"].items())
    P.Source.Segments.push_back(parseSegment(Item));

  const YamlNode &Summary = Node["Summary"];
  Summary.allowOnly({"Version", "NumSegments", "NumMibInfo",
                     "NumAllocFunctions", "NumStackOffsets"});
  P.Source.RawVersion = Summary["Version"].number(UINT32_MAX);
  // The dialect has no end marker; only this count betrays a missing tail.
  if (const YamlNode &Count = Summary["NumMibInfo"];
      Count && Count.number() != P.AllocSites.size())
    Diag.warning(
        formatStr("line {0}: NumMibInfo is {1}, but there are {2} alloc "
                  "sites: was the text truncated or edited?",
                  Count.Line, Count.number(), P.AllocSites.size()));
}

/// An indexed file keeps these in one table, joined by the byte 1.
static std::string parseDataString(const YamlNode &Node) {
  if (Node.text().empty() || Node.text().contains('\x01'))
    Node.reject("expected a name that is not empty and has no byte 1");
  return Node.Text;
}

static DataAccess parseDataAccess(const YamlNode &Node) {
  Node.allowOnly({"SampledRecords", "KnownColdSymbols", "KnownColdStrHashes"});
  DataAccess Data;
  for (const YamlNode &Item : Node["SampledRecords"].items()) {
    Item.allowOnly({"Symbol", "Hash", "AccessCount", "Locations"});
    DataAccess::Record &Record = Data.Records.emplace_back();
    if (Item["Hash"] && Item["Symbol"])
      Item["Hash"].reject("Symbol is given too");
    if (Item["Hash"])
      Record.Hash = Item["Hash"].number();
    else
      Record.Symbol = canonicalName(parseDataString(Item.require("Symbol")));
    Record.AccessCount = Item["AccessCount"].number();
    for (const YamlNode &Site : Item["Locations"].items()) {
      Site.allowOnly({"FileName", "Line"});
      Record.Sites.push_back(
          {parseDataString(Site.require("FileName")),
           static_cast<uint32_t>(Site["Line"].number(UINT32_MAX))});
    }
  }
  for (const YamlNode &Item : Node["KnownColdSymbols"].items())
    Data.ColdSymbols.emplace_back(canonicalName(parseDataString(Item)));
  for (const YamlNode &Item : Node["KnownColdStrHashes"].items())
    Data.ColdHashes.push_back(Item.number());
  return Data;
}

Profile ProfileParser::finish(const YamlNode &Document, Diagnostics &Diag) {
  readDumpHead(Document["MemprofProfile"], Diag);
  Document["HeapProfileRecords"].expect(YamlNode::List);
  P.Data = parseDataAccess(Document["DataAccessProfiles"]);
  bool IsDump = Document.entries().size() == 1 &&
                Document.entries()[0].Key == "MemprofProfile";
  P.Source.Formats = {IsDump ? Format::DumpText : Format::RecordsText};
  return std::move(P);
}

} // namespace memprof::detail
