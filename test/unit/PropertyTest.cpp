// Laws that hold for any profile, tried on generated ones.
#include "Helpers.h"

#include "Formats/Yaml/YamlReader.h"
#include "Model/Records.h"

#include "llvm/ProfileData/InstrProfReader.h"

#include <rapidcheck.h>

using namespace memprof::detail;

static uint64_t below(uint64_t Limit) {
  return *rc::gen::resize(100, rc::gen::inRange<uint64_t>(0, Limit));
}

/// Few distinct PCs, so that stacks share callers and contexts collide.
/// Only from version 3 is there a build id for the symbolizer to know.
static DumpDraft anyDump(unsigned Oldest = 3, unsigned Addresses = 8) {
  DumpDraft Dump{.Version = static_cast<unsigned>(Oldest + below(6 - Oldest))};
  uint64_t Base = (1 + below(4)) << 20;
  Dump.Segments = {{Base + 0x1000, Base + 0x2000, Base, "aabb"}};
  if (Dump.Version < 3)
    Dump.Segments = {{Base + 0x1000, Base + 0x2000, 0x1000}};
  for (uint64_t Id = 0, Count = 1 + below(8); Id < Count; ++Id) {
    Dump.Stacks.push_back({UINT64_MAX - Id});
    for (uint64_t Depth = 1 + below(4); Depth--;)
      Dump.Stacks.back().PCs.push_back(Base + 0x1000 + below(Addresses));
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

static IndexedOptions anyFormat(unsigned Oldest = 0) {
  return {*rc::gen::element(Oldest, 2U, 3U, 4U), below(2) == 1};
}

static std::string verbatim(const std::string &File,
                            const IndexedOptions &Format) {
  return orThrow(indexedBytes(load(loadVerbatim, File), Format));
}

#define PROPERTY(Name)                                                         \
  static void check##Name();                                                   \
  TEST(Property, Name) { EXPECT_TRUE(rc::check(check##Name)); }                \
  static void check##Name()

PROPERTY(RawTextRoundTrips) {
  std::string Bytes = rawBytes({anyDump(1), anyDump(1)});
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
  std::string Raw = rawBytes(anyDump());
  for (auto *Recipe : {loadForShow, loadStable}) {
    std::string Text = yamlText(load(Recipe, Raw));
    RC_ASSERT(yamlText(load(Recipe, Text)) == Text);
  }
}

PROPERTY(IndexedFilesAndTheirTextRoundTrip) {
  IndexedOptions Format = anyFormat();
  std::string Bytes = merged(rawBytes(anyDump()), Format);
  RC_ASSERT(merged(Bytes, Format) == Bytes);
  RC_ASSERT(merged(yamlText(load(loadForShow, Bytes)), Format) == Bytes);
}

PROPERTY(SummingAVerbatimFileEqualsSummingItsSource) {
  IndexedOptions Format = anyFormat();
  std::string Raw = rawBytes(anyDump());
  RC_ASSERT(merged(verbatim(Raw, Format), Format) == merged(Raw, Format));
}

PROPERTY(MergingIsCommutativeAndAssociative) {
  IndexedOptions Format = anyFormat();
  auto Any = [&] {
    std::string Raw = rawBytes(anyDump());
    return below(2) ? verbatim(Raw, Format) : Raw;
  };
  std::string A = Any();
  std::string B = Any();
  std::string C = Any();
  std::string Whole = merged({A, B, C}, Format);
  RC_ASSERT(merged({C, A, B}, Format) == Whole);
  RC_ASSERT(merged({merged({A, B}, Format), C}, Format) == Whole);
  RC_ASSERT(merged({A, merged({B, C}, Format)}, Format) == Whole);
}

PROPERTY(ASkippedInputLeavesNoTrace) {
  std::string Good = rawBytes(anyDump());
  // The symbolizer has no answer for any address of this program.
  DumpDraft Bare = anyDump();
  Bare.Segments[0].BuildId = "ccdd";
  for (DumpDraft::Stack &S : Bare.Stacks) {
    for (uint64_t &PC : S.PCs)
      PC |= 8;
    S.PCs.insert(S.PCs.begin(), Bare.Segments[0].Start + 24);
  }
  MemoryLoad Mixed({rawBytes(Bare), Good, Good.substr(0, 50), rawBytes(Bare)});
  Mixed.Options.OnFailure = FailureMode::Warn;
  RC_ASSERT(yamlText(orThrow(Mixed.run(loadForShow))) ==
            yamlText(load(loadForShow, Good)));
}

PROPERTY(BytesInAreBytesKeptPlusBytesLeftOut) {
  DumpDraft Dump = anyDump(3, 16);
  // One frame has debug info, or the input would be bad.
  Dump.Stacks[0].PCs[0] &= ~uint64_t{8};
  uint64_t In = 0;
  for (const DumpDraft::Block &B : Dump.Blocks)
    In += B.Stats[Field::TotalSize];
  RC_ASSERT(load(loadFullView, rawBytes(Dump))->total(Field::TotalSize) == In);

  MemoryLoad Merge(rawBytes(Dump));
  uint64_t Kept = read(orThrow(indexedBytes(orThrow(Merge.run(loadForMerge)))))
                      .total(Field::TotalSize);
  uint64_t LeftOut = 0;
  StringRef(Merge.Diag.Notes)
      .split("left out ")
      .second.split(" and ")
      .second.consumeInteger(10, LeftOut);
  RC_ASSERT(Kept + LeftOut == In);
}

PROPERTY(LlvmReadsWhatWeWrite) {
  Listing Loaded =
      load(below(2) ? loadForMerge : loadVerbatim, rawBytes(anyDump()));
  const Profile &P = *Loaded.Content;
  auto Reader = llvm::cantFail(
      llvm::IndexedInstrProfReader::create(llvm::MemoryBuffer::getMemBufferCopy(
          orThrow(indexedBytes(Loaded, anyFormat(2))))));
  auto Expand = [&](ArrayRef<LocationId> Stack) {
    std::vector<llvm::memprof::Frame> Frames;
    for (LocationId Place : Stack)
      for (const Frame &F : P.framesOf(Place))
        Frames.emplace_back(P.Functions[F.Function].Guid, F.LineOffset,
                            F.Column, F.Inline);
    return Frames;
  };

  RecordView View(P, Loaded.Order, 1);
  for (const Record &Ours : View.Records) {
    auto Theirs = llvm::cantFail(
        Reader->getMemProfRecord(P.Functions[Ours.Function].Guid));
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
  std::string Before = below(2) ? rawBytes(anyDump(1)) : "";
  std::string Bytes = Before + rawBytes(anyDump(1));
  for (size_t Size = Before.size() + 1; Size < Bytes.size(); ++Size) {
    Error Err =
        readRawDumps(StringRef(Bytes).take_front(Size), [](const RawDump &) {
        }).takeError();
    RC_ASSERT(StringRef(llvm::toString(std::move(Err))).contains("truncated"));
  }
}

PROPERTY(ACutIndexedFileIsAnError) {
  std::string Bytes = verbatim(rawBytes(anyDump()), anyFormat());
  RC_ASSERT(refusalOf(Bytes.substr(0, below(Bytes.size()))) != "accepted");
  RC_ASSERT(refusalOf(Bytes.substr(0, Bytes.size() - 1)) != "accepted");
}
