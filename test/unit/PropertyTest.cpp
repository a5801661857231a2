// Laws that hold for any profile, tried on generated ones.
#include "Helpers.h"

#include "Formats/Yaml/YamlReader.h"
#include "Load/Views.h"
#include "Model/Accumulator.h"
#include "Model/Records.h"

#include "llvm/ProfileData/InstrProfReader.h"

#include <rapidcheck.h>

using namespace memprof::detail;

static uint64_t below(uint64_t Limit) {
  return *rc::gen::resize(100, rc::gen::inRange<uint64_t>(0, Limit));
}

/// Few distinct PCs, so that stacks share callers and contexts collide.
static DumpDraft anyDump() {
  DumpDraft Dump{.Version = static_cast<unsigned>(1 + below(5))};
  uint64_t Base = (1 + below(4)) << 20;
  Dump.Segments = {{Base + 0x1000, Base + 0x2000, Base, "aabb"}};
  if (Dump.Version < 3)
    Dump.Segments = {{Base + 0x1000, Base + 0x2000, 0x1000}};
  for (uint64_t Id = 0, Count = 1 + below(8); Id < Count; ++Id) {
    Dump.Stacks.push_back({UINT64_MAX - Id});
    for (uint64_t Depth = 1 + below(4); Depth--;)
      Dump.Stacks.back().PCs.push_back(Base + 0x1000 + below(8));
    DumpDraft::Block &B = Dump.Blocks.emplace_back();
    B.StackId = UINT64_MAX - below(Id + 1);
    for (const FieldInfo &Info : FieldTable)
      if (Info.FirstVersion <= Dump.Version && Info.FirstVersion < 4)
        B.Stats.set(Info.Id, below(Info.Width == 4 ? 1000 : uint64_t{1} << 40));
    for (uint64_t Cells = Dump.Version >= 4 ? below(4) : 0; Cells--;)
      B.Histogram.push_back(below(4096));
  }
  return Dump;
}

/// Gives the eight addresses chains that repeat, extend and recurse.
static Profile symbolized(const DumpDraft &Dump) {
  Profile P = read(rawBytes(Dump));
  FunctionId F = P.internFunction("f");
  FunctionId G = P.internFunction("true");
  FunctionId H = P.internFunction(UINT64_MAX, "a: b");
  const std::array<std::vector<Frame>, 8> Chains = {{
      {{F, 1, 2, false}},
      {{F, 1, 2, false}},
      {{G, 0, 0, true}, {F, 1, 2, false}},
      {{G, 5, 1, true}, {G, 0, 0, true}, {F, 1, 2, false}},
      {{H, UINT32_MAX, 3, true}, {F, 1, 2, false}},
      {{F, 1, 2, true}, {F, 1, 2, false}},
      {{G, 0, 0, false}},
      {{H, 7, 7, false}},
  }};
  for (LocationId Id : P.Locations.ids()) {
    P.setFrames(Id, Chains[P.Locations[Id].Address % 8]);
    P.Locations[Id].From = Origin::Dwarf;
  }
  return P;
}

static IndexedOptions anyFormat(unsigned Oldest = 0) {
  return {*rc::gen::element(Oldest, 2U, 3U, 4U), below(2) == 1};
}

static std::string merged(ArrayRef<std::string> Files,
                          const IndexedOptions &Format) {
  Accumulator Sum(/*SumEqualStacks=*/true);
  for (const std::string &File : Files)
    Sum.add(read(File));
  return indexedBytes(summed(Sum.take()), Format);
}

#define PROPERTY(Name)                                                         \
  static void check##Name();                                                   \
  TEST(Property, Name) { EXPECT_TRUE(rc::check(check##Name)); }                \
  static void check##Name()

PROPERTY(RawTextRoundTrips) {
  std::string Bytes = rawBytes({anyDump(), anyDump()});
  std::vector<RawDump> Dumps;
  llvm::cantFail(
      readRawDumps(Bytes, [&](RawDump D) { Dumps.push_back(std::move(D)); }));
  std::string Text;
  printRawYaml(Dumps, [&](ArrayRef<StringRef> Pieces) {
    Text += llvm::join(Pieces, "");
    return true;
  });
  Diagnostics Quiet;
  RC_ASSERT(llvm::cantFail(readYaml("in", Text, Quiet)).RawBytes == Bytes);
}

PROPERTY(DumpTextRoundTrips) {
  Profile P = symbolized(anyDump());
  std::string Text = yamlText(P);
  RC_ASSERT(yamlText(read(Text)) == Text);
  std::string Stable = yamlText(summed(std::move(P)), {.Stable = true});
  RC_ASSERT(yamlText(summed(read(Stable)), {.Stable = true}) == Stable);
}

PROPERTY(IndexedFilesAndTheirTextRoundTrip) {
  IndexedOptions Format = anyFormat();
  std::string Bytes = indexedBytes(summed(symbolized(anyDump())), Format);
  RC_ASSERT(merged(Bytes, Format) == Bytes);
  RC_ASSERT(merged(yamlText(read(Bytes)), Format) == Bytes);
}

PROPERTY(SummingAVerbatimFileEqualsSummingItsSource) {
  IndexedOptions Format = anyFormat();
  Profile P = symbolized(anyDump());
  RC_ASSERT(merged(indexedBytes(P, Format), Format) ==
            indexedBytes(summed(P), Format));
}

PROPERTY(MergingIsCommutativeAndAssociative) {
  IndexedOptions Format = anyFormat();
  auto Any = [&] { return indexedBytes(symbolized(anyDump()), Format); };
  std::string A = Any();
  std::string B = Any();
  std::string C = Any();
  std::string Whole = merged({A, B, C}, Format);
  RC_ASSERT(merged({C, A, B}, Format) == Whole);
  RC_ASSERT(merged({merged({A, B}, Format), C}, Format) == Whole);
  RC_ASSERT(merged({A, merged({B, C}, Format)}, Format) == Whole);
}

PROPERTY(BytesInAreBytesKeptPlusBytesLeftOut) {
  DumpDraft Dump = anyDump();
  uint64_t In = 0;
  for (const DumpDraft::Block &B : Dump.Blocks)
    In += B.Stats[Field::TotalSize];
  Profile P = symbolized(Dump);
  Findings Found;
  for (LocationId Id : P.Locations.ids()) {
    auto Why = below(2) ? Gap::None : static_cast<Gap>(below(GapCount));
    Found.Locations.add({Why, static_cast<Role>(below(4))});
    if (Why != Gap::None)
      P.Locations[Id] = {P.Locations[Id].Module, Origin::Address, indexOf(Id)};
  }

  Profile Full = P;
  applyFullView(Full, Found);
  RC_ASSERT(summed(std::move(Full)).total(Field::TotalSize) == In);

  Losses Lost = applyCompilerView(P, Found, 1);
  RC_ASSERT(Lost.LeftOut[static_cast<size_t>(Gap::None)].Contexts == 0U);
  uint64_t Out =
      read(indexedBytes(summed(std::move(P)))).total(Field::TotalSize);
  for (const Tally &Part : Lost.LeftOut)
    Out += Part.Bytes;
  RC_ASSERT(Out == In);
}

PROPERTY(LlvmReadsWhatWeWrite) {
  Profile P = symbolized(anyDump());
  if (below(2))
    P = summed(std::move(P));
  auto Reader = llvm::cantFail(llvm::IndexedInstrProfReader::create(
      llvm::MemoryBuffer::getMemBufferCopy(indexedBytes(P, anyFormat(2)))));
  auto Expand = [&](ArrayRef<LocationId> Stack) {
    std::vector<llvm::memprof::Frame> Frames;
    for (LocationId Place : Stack)
      for (const Frame &F : P.framesOf(Place))
        Frames.emplace_back(P.Functions[F.Function].Guid, F.LineOffset,
                            F.Column, F.Inline);
    return Frames;
  };

  RecordView View(P, P.IsSummed ? RecordOrder::ByGuid : RecordOrder::AsFound,
                  1);
  for (const Record &Ours : View.Records) {
    auto Theirs =
        llvm::cantFail(Reader->getMemProfRecord(P.Functions[Ours.Owner].Guid));
    RC_ASSERT(Theirs.AllocSites.size() == Ours.AllocSites.size());
    RC_ASSERT(Theirs.CallSites.size() == Ours.CallSites.size());
    for (auto [Site, Id] : llvm::zip(Theirs.AllocSites, Ours.AllocSites)) {
      const Context &C = P.Contexts[Id];
      RC_ASSERT(static_cast<bool>(Site.CallStack == Expand(P.stackOf(C))));
      RC_ASSERT(Site.Info.getAllocCount() == C.Stats[Field::AllocCount]);
      RC_ASSERT(Site.Info.getTotalSize() == C.Stats[Field::TotalSize]);
      RC_ASSERT(Site.Info.getTotalLifetimeAccessDensity() ==
                C.Stats[Field::TotalLifetimeAccessDensity]);
    }
    for (auto [Site, Call] : llvm::zip(Theirs.CallSites, Ours.CallSites))
      RC_ASSERT(static_cast<bool>(Site.Frames == Expand(Call.Stack)));
  }
}

PROPERTY(ACutAtAnyByteOfADumpIsAnError) {
  std::string Before = below(2) ? rawBytes(anyDump()) : "";
  std::string Bytes = Before + rawBytes(anyDump());
  for (size_t Size = Before.size() + 1; Size < Bytes.size(); ++Size) {
    Error Failure =
        readRawDumps(StringRef(Bytes).take_front(Size), [](const RawDump &) {
        }).takeError();
    RC_ASSERT(
        StringRef(llvm::toString(std::move(Failure))).contains("truncated"));
  }
}

PROPERTY(ACutIndexedFileIsAnError) {
  std::string Bytes = indexedBytes(symbolized(anyDump()), anyFormat());
  RC_ASSERT(refusalOf(Bytes.substr(0, below(Bytes.size()))) != "accepted");
  RC_ASSERT(refusalOf(Bytes.substr(0, Bytes.size() - 1)) != "accepted");
}
