#include "Formats/Json/JsonReader.h"

#include "Formats/Json/JsonFields.h"
#include "Formats/Json/JsonOutline.h"
#include "Model/Footprint.h"
#include "Model/Guid.h"
#include "Model/JsonFormat.h"
#include "Support/Parallel.h"
#include "Support/Text.h"

namespace memprof::detail {

namespace json = llvm::json;

namespace {
class ExportParser {
public:
  ExportParser(const JsonOutline &Outline, unsigned Threads)
      : Outline(Outline), Threads(Threads) {}

  Expected<Profile> parse(Diagnostics &Diag);

private:
  struct ParsedContext {
    Context Content;
    std::vector<uint64_t> Frames;
    bool HasLive = false;
  };

  Error visit(StringRef Piece,
              llvm::function_ref<void(JsonFields &)> Read) const;
  Error visitAll(StringRef Key, void (ExportParser::*Read)(JsonFields &));
  Error readHead(Diagnostics &Diag);
  Error readHeap();
  void readModule(JsonFields &In);
  ModuleId moduleOf(JsonFields &In);
  void readFrame(JsonFields &In);
  ParsedContext readContext(JsonFields &In) const;
  Error readContexts();
  StackId internStack(ArrayRef<uint64_t> Numbers);

  const JsonOutline &Outline;
  unsigned Threads;
  Profile P;
  llvm::StringMap<ModuleId> ModuleNames;
  /// For each of the file's frames.
  std::vector<Frame> Frames;
  std::vector<Location> Places;
  /// Numbered like the locations that they become.
  SequenceTable<LocationId, uint64_t> Chains;
  bool LacksLive = false;
};
} // namespace

Error ExportParser::visit(StringRef Piece,
                          llvm::function_ref<void(JsonFields &)> Read) const {
  Expected<json::Value> Value = Outline.parse(Piece);
  if (!Value)
    return Value.takeError();
  JsonFields In(*Value);
  Read(In);
  return In.problem().empty() ? Error::success()
                              : Outline.reject(Piece, In.problem());
}

Error ExportParser::visitAll(StringRef Key,
                             void (ExportParser::*Read)(JsonFields &)) {
  Expected<ArrayRef<StringRef>> Items = Outline.items(Key);
  if (!Items)
    return Items.takeError();
  for (StringRef Item : *Items)
    if (Error Err = visit(Item, [&](JsonFields &In) { (this->*Read)(In); }))
      return Err;
  return Error::success();
}

Error ExportParser::readHead(Diagnostics &Diag) {
  json::Object Small;
  for (StringRef Key :
       {"format", "version", "runs", "shared_layout", "shortest_run_ms",
        "estimated_run_length", "estimated_densities", "unfinished_processes",
        "filtered_out"})
    if (Error Err = Outline.value(Key).moveInto(Small[Key]))
      return Err;
  JsonFields Filtered(Small["filtered_out"]);
  if (uint64_t Count = Filtered.number("contexts").value_or(0))
    Diag.warning(formatStr("it was exported with a filter, and lacks {0}",
                           countOf(Count, "context")));

  json::Value Head(std::move(Small));
  JsonFields In(Head);
  if (In.text("format") != JsonFormatName || !Outline.has("frames") ||
      !Outline.has("contexts"))
    return Outline.rejectKey("format", "expected a profile that was exported "
                                       "as JSON, with its frames and contexts");
  if (uint64_t Version = In.number("version").value_or(0);
      Version != JsonVersion)
    return Outline.rejectKey(
        "version", Version ? formatStr("expected {0}, found version {1} (a "
                                       "newer memprof-dump may read it)",
                                       JsonVersion, Version)
                           : formatStr("expected the number {0}", JsonVersion));
  P.Source.Formats = {Format::Json};
  P.Source.Runs = In.number("runs").value_or(1);
  P.Source.ShortestRun = In.number("shortest_run_ms").value_or(UINT64_MAX);
  P.Source.HasEstimatedRunLength = In.flag("estimated_run_length");
  P.Source.HasEstimatedDensities = In.flag("estimated_densities");
  P.Source.Unfinished =
      In.number("unfinished_processes", UINT32_MAX).value_or(0);
  // An export does not say which layouts were shared.
  if (uint64_t Sharing = In.number("shared_layout", UINT32_MAX).value_or(0))
    P.Source.Layouts[0] = Sharing;
  return In.problem().empty() ? Error::success() : fail("{0}", In.problem());
}

Error ExportParser::readHeap() {
  Expected<json::Value> Value = Outline.value("heap");
  if (!Value || Value->kind() == json::Value::Null)
    return Value.takeError();
  JsonFields In(*Value);
  auto Number = [&](StringRef Key) { return In.number(Key).value_or(0); };
  P.Source.HeapTables = In.number("processes", UINT32_MAX).value_or(1);
  HeapTimeline &Heap = P.Source.Heap;
  Heap = {Number("peak_bytes"), Number("peak_ms"), Number("length_ms"),
          Number("step_ms"), In.numbers("points")};
  if (!Heap.Step && !Heap.Points.empty())
    In.reject("step_ms", "expected at least 1");
  return In.problem().empty() ? Error::success()
                              : Outline.rejectKey("heap", In.problem());
}

void ExportParser::readModule(JsonFields &In) {
  Module M{.Key = {.BuildId = In.text("build_id").str()},
           .Path = In.text("path").str(),
           .IsMain = In.flag("main"),
           .IsSystem = In.flag("system"),
           .Name = In.text("name").str()};
  if (M.Key.BuildId.empty())
    M.Key.Binary = M.Path.empty() ? M.Name : M.Path;
  ModuleNames.try_emplace(M.Name, P.Modules.add(M));
}

ModuleId ExportParser::moduleOf(JsonFields &In) {
  if (!P.Modules.empty())
    if (auto Index = In.number("module_index", P.Modules.size() - 1))
      return static_cast<ModuleId>(*Index);
  StringRef Name = In.text("module");
  if (Name.empty())
    return None<ModuleId>;
  auto [Entry, IsNew] = ModuleNames.try_emplace(Name);
  if (IsNew)
    Entry->second =
        P.Modules.add({.Key = {.Binary = Name.str()}, .Path = Name.str()});
  return Entry->second;
}

void ExportParser::readFrame(JsonFields &In) {
  StringRef Name = In.text("name");
  if (Name.empty())
    In.reject("name", "expected a function's name");
  uint64_t Guid = In.hex("guid").value_or(guidOf(Name));
  auto Number = [&](StringRef Key) {
    return static_cast<uint32_t>(In.number(Key, UINT32_MAX).value_or(0));
  };
  // A function without a name goes by its GUID.
  Frames.push_back(
      {P.internFunction(Guid, Name == formatStr("{0:x}", Guid) ? "" : Name),
       Number("line_offset"), Number("column"), In.flag("inline"),
       P.internFile(In.text("file")), Number("line")});

  Location Place{moduleOf(In),
                 Frames.back().Line ? Origin::Gsym : Origin::SymbolTable,
                 In.hex("address").value_or(0)};
  if (StringRef Word = In.text("origin"); llvm::is_contained(OriginNames, Word))
    Place.From = static_cast<Origin>(llvm::find(OriginNames, Word) -
                                     OriginNames.begin());
  Places.push_back(Place);
}

ExportParser::ParsedContext ExportParser::readContext(JsonFields &In) const {
  ParsedContext Parsed{.Frames = In.numbers("stack", Frames.size() - 1),
                       .HasLive = In.has("live")};
  if (!In.has("stack") || (Frames.empty() && !Parsed.Frames.empty()))
    In.reject("stack", "expected a list of the numbers of frames");
  if (Parsed.Frames.size() > MaxStackDepth)
    In.reject("stack",
              formatStr("more than the limit of {0} frames", MaxStackDepth));

  Context &C = Parsed.Content;
  if (StringRef AllocatedBy = In.text("allocator");
      AllocatedBy == "new" || AllocatedBy == "malloc")
    C.AllocatedBy =
        AllocatedBy == "new" ? Allocator::OperatorNew : Allocator::Malloc;
  C.Truncated = In.flag("truncated");
  C.ImpliesRecords = true;
  for (const FieldInfo &Info : FieldTable)
    if (std::optional<uint64_t> Value = In.number(Info.Name))
      C.Stats.set(Info.Id, *Value);
  C.Stats.setUnmeasured(In.number("unmeasured_blocks").value_or(0));
  // The export leaves these out when it has no access to report.
  if (C.Stats.unmeasured())
    for (const FieldInfo &Info : FieldTable)
      if (AccessCountFields.contains(Info.Id))
        C.Stats.set(Info.Id, C.Stats[Info.Id]);
  if (P.Source.HeapTables) {
    for (StringRef Key : {"peak", "in-use"})
      if (!In.has(Key))
        In.reject(Key, "expected a number, since the export has a \"heap\"");
    C.Peak = In.number("peak").value_or(0);
    C.InUse = In.number("in-use").value_or(0);
  }
  C.LacksHeapTable = !In.flag("exact");
  C.Live = static_cast<double>(In.number("live").value_or(0));
  C.Histogram = In.numbers("histogram");
  return Parsed;
}

StackId ExportParser::internStack(ArrayRef<uint64_t> Numbers) {
  llvm::SmallVector<LocationId, 64> Stack;
  for (size_t Begin = 0, End = 1; End <= Numbers.size(); ++End) {
    if (Frames[Numbers[End - 1]].Inline && End < Numbers.size())
      continue;
    ArrayRef<uint64_t> Chain = Numbers.slice(Begin, End - Begin);
    Stack.push_back(Chains.intern(Chain));
    if (indexOf(Stack.back()) == P.Locations.size()) {
      std::vector<Frame> Decoded;
      for (uint64_t Number : Chain)
        Decoded.push_back(Frames[Number]);
      P.setFrames(P.Locations.add(Places[Chain.front()]), Decoded);
    }
    Begin = End;
  }
  return P.Stacks.add(Stack);
}

Error ExportParser::readContexts() {
  Expected<ArrayRef<StringRef>> Items = Outline.items("contexts");
  if (!Items)
    return Items.takeError();
  struct Slice {
    std::vector<ParsedContext> Contexts;
    Message Err;
  };
  constexpr size_t SliceSize = 1024;
  std::vector<Slice> Slices(llvm::divideCeil(Items->size(), SliceSize));
  Message Err;
  pipeline(
      Threads, Slices.size(),
      [&](size_t I) {
        Slice &Mine = Slices[I];
        for (StringRef Item :
             Items->drop_front(I * SliceSize).take_front(SliceSize))
          if (Mine.Err.empty())
            Mine.Err = messageOf(visit(Item, [&](JsonFields &In) {
              Mine.Contexts.push_back(readContext(In));
            }));
      },
      [&](size_t I) {
        Slice Done = std::move(Slices[I]);
        Err = Done.Err;
        if (!Err.empty())
          return false;
        for (ParsedContext &Each : Done.Contexts) {
          Each.Content.Stack = internStack(Each.Frames);
          LacksLive |= !Each.HasLive &&
                       (LiveFields - Each.Content.Stats.fields()).empty();
          P.Contexts.add(std::move(Each.Content));
        }
        return true;
      });
  return Err.empty() ? Error::success() : failWith(Err);
}

Expected<Profile> ExportParser::parse(Diagnostics &Diag) {
  if (Error Err = readHead(Diag))
    return Err;
  if (Error Err = readHeap())
    return Err;
  if (Error Err = visitAll("modules", &ExportParser::readModule))
    return Err;
  if (Error Err = visitAll("frames", &ExportParser::readFrame))
    return Err;
  if (Error Err = readContexts())
    return Err;
  if (LacksLive)
    estimateLive(P);
  return std::move(P);
}

Expected<Profile> readJson(StringRef Text, unsigned Threads,
                           Diagnostics &Diag) {
  Expected<JsonOutline> Outline = JsonOutline::scan(Text);
  if (!Outline)
    return Outline.takeError();
  return ExportParser(*Outline, Threads).parse(Diag);
}

} // namespace memprof::detail
