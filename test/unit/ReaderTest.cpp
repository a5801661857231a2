// The binary readers, on sound and damaged bytes.
#include "Helpers.h"

#include "Formats/Indexed/IndexedReader.h"
#include "Model/Guid.h"

#include "Support/Gzip.h"

using namespace memprof::detail;
using enum Field;
using testing::ElementsAre;
using testing::HasSubstr;

/// Sections at 48, 120 and 280; the stack's PCs at 304 and 312.
static DumpDraft smallDump() {
  return {.Segments = {{0x5000, 0x6000, 0x4000, "aabb"}},
          .Blocks = {{7, mibOf({{AllocCount, 2}, {TotalSize, 48}})}},
          .Stacks = {{7, {0x5010, 0x5026}}}};
}

template <typename T> static T readAt(const std::string &Bytes, size_t At) {
  return llvm::support::endian::read<T>(&Bytes[At], llvm::endianness::little);
}

template <typename T>
static std::string patched(std::string Bytes, size_t At, T Value) {
  llvm::support::endian::write(&Bytes[At], Value, llvm::endianness::little);
  return Bytes;
}

TEST(RawReader, NamesTheOffsetOfDamage) {
  auto Refusal = [](size_t At, uint64_t Value) {
    return refusalOf(patched(rawBytes(smallDump()), At, Value));
  };
  EXPECT_THAT(
      Refusal(8, 6),
      HasSubstr(
          "in: byte offset 8: expected raw version 1 to 5, found version 6"));
  EXPECT_THAT(Refusal(16, 0), HasSubstr("offset 16: expected a dump size"));
  EXPECT_THAT(Refusal(16, 328), HasSubstr("offset 320: truncated"));
  EXPECT_THAT(Refusal(40, 16),
              HasSubstr("offset 40: expected a stack section"));
  EXPECT_THAT(Refusal(48, UINT64_MAX),
              HasSubstr("offset 48: expected a segment count of at most 1"));
  EXPECT_THAT(Refusal(64, 0x4fff),
              HasSubstr("offset 56: expected a segment that ends after"));
  EXPECT_THAT(Refusal(80, 33),
              HasSubstr("offset 80: expected a build id size"));
  EXPECT_THAT(Refusal(120, 0),
              HasSubstr("offset 128: expected the MIB section to end"));
  EXPECT_THAT(Refusal(128, 9), HasSubstr("found a MIB with stack id 9"));
  EXPECT_THAT(Refusal(296, 1),
              HasSubstr("offset 312: expected the stack section to end"));
  EXPECT_THAT(Refusal(312, 0), HasSubstr("offset 312: expected a PC"));
}

TEST(RawReader, DoesNotTakeADumpWithADamagedMagicForOutput) {
  EXPECT_THAT(refusalOf(patched<uint8_t>(rawBytes({smallDump(), smallDump()}),
                                         320, 0x80)),
              HasSubstr("offset 320: expected the magic number"));
}

TEST(RawReader, KeepsCollidingIdsOfTwoProcessesApart) {
  DumpDraft Moved = smallDump();
  Moved.Segments = {{0x15000, 0x16000, 0x14000, "aabb"}};
  Moved.Stacks = {{7, {0x15010, 0x15030}}, {8, {0x15010, 0x15026}}};
  Moved.Blocks.push_back({8, mibOf({{AllocCount, 1}, {TotalSize, 2}})});
  Profile P = read(rawBytes({smallDump(), Moved}));
  std::vector<uint64_t> Sizes;
  for (const Context &C : P.Contexts)
    Sizes.push_back(C.Stats[TotalSize]);
  EXPECT_THAT(Sizes, ElementsAre(50, 48));
}

TEST(RawReader, DecodesBothHistogramEncodings) {
  DumpDraft Dump = smallDump();
  Dump.Blocks[0].Histogram = {4095, 25755, uint64_t{1} << 40};
  EXPECT_THAT(read(rawBytes(Dump)).Contexts.begin()->Histogram,
              ElementsAre(4095, 25760, 4095 << 15));
  Dump.Version = 4;
  EXPECT_EQ(read(rawBytes(Dump)).Contexts.begin()->Histogram,
            Dump.Blocks[0].Histogram);
}

TEST(RawReader, GivesTheSameOnAnyNumberOfThreads) {
  DumpDraft Dump = smallDump();
  for (uint64_t I = 10; I < 40000; ++I) {
    Dump.Blocks.push_back({I, mibOf({{AllocCount, I}})});
    Dump.Stacks.push_back(
        {I, {0x5000 + I % 97, 0x5000 + I % 89, 0x5100 + I % 7}});
  }
  std::string Bytes = rawBytes(Dump);
  EXPECT_TRUE(merged(Bytes, {.Threads = 1}) == merged(Bytes, {.Threads = 4}));
}

TEST(Gzip, ReadsEveryMemberAndRefusesACutOne) {
  std::string Packed = gzip(rawBytes(smallDump()));
  EXPECT_EQ(read(Packed + Packed).total(TotalSize), 96U);
  EXPECT_THAT(refusalOf(Packed.substr(0, Packed.size() - 1)),
              HasSubstr("truncated"));
  EXPECT_THAT(refusalOf(Packed + "junk"), HasSubstr("damaged gzip data"));
}

namespace {
struct Indexed : testing::Test {
  Indexed() {
    Bytes = merged(rawBytes(smallDump()));
    Section = readAt<uint64_t>(Bytes, 40);
    Cells = readAt<uint64_t>(Bytes, Section + 8);
  }
  std::string Bytes;
  size_t Section = 0;
  /// The stack array: [2, leaf, jump] for the context, [1, caller] for the
  /// call.
  size_t Cells = 0;
};
} // namespace

TEST_F(Indexed, ChecksJumpsInTheStackArray) {
  ASSERT_EQ(readAt<int32_t>(Bytes, Cells + 8), -2);
  auto Refusal = [&](size_t Cell, int32_t Value) {
    return refusalOf(patched(Bytes, Cells + 4 * Cell, Value));
  };
  EXPECT_THAT(Refusal(2, -3), HasSubstr("past the end of the stack array"));
  EXPECT_THAT(Refusal(2, INT32_MIN),
              HasSubstr("past the end of the stack array"));
  EXPECT_THAT(Refusal(1, -1),
              HasSubstr("expected a frame number below 2, found -2"));
  EXPECT_THAT(Refusal(1, 2),
              HasSubstr("expected a frame number below 2, found 2"));
  EXPECT_THAT(Refusal(0, 0), HasSubstr("expected a stack depth"));
  EXPECT_THAT(Refusal(0, INT32_MAX), HasSubstr("expected a stack depth"));
}

TEST_F(Indexed, RefusesNewerVersionsAndUnknownFields) {
  EXPECT_THAT(refusalOf(patched<uint64_t>(Bytes, Section, 5)),
              HasSubstr("found version 5"));
  EXPECT_THAT(refusalOf(patched<uint32_t>(Bytes, 8, 15)),
              HasSubstr("found version 15"));
  EXPECT_THAT(refusalOf(patched<uint64_t>(Bytes, Section + 40, 28)),
              HasSubstr("field tag"));
}

TEST_F(Indexed, ReadsOnDemandWithoutTouchingOtherStacks) {

  std::string Damaged = patched<int32_t>(Bytes, Cells, 0);
  std::vector<uint64_t> Caller = {guidOf("true")};
  Profile P = llvm::cantFail(readIndexed(Damaged, {.Wanted = &Caller}));
  EXPECT_EQ(P.CallSites.size(), 1U);
  EXPECT_TRUE(P.Contexts.empty());
}
