// MIB arithmetic, classes, GUIDs and the record view.
#include "Helpers.h"

#include "Model/Clones.h"
#include "Model/Guid.h"
#include "Model/MibCodec.h"
#include "Model/RecordCollector.h"
#include "Model/Records.h"

#include "llvm/ProfileData/MemProfCommon.h"
#include "llvm/Support/CommandLine.h"

#include <cmath>

using namespace memprof::detail;
using enum Field;
using testing::ElementsAre;

TEST(FieldTable, HasTheSizesOfEachRawVersion) {
  EXPECT_EQ(packedSize(fieldsOfRawVersion(1)), 100U);
  EXPECT_EQ(packedSize(fieldsOfRawVersion(3)), 132U);
  EXPECT_EQ(packedSize(fieldsOfRawVersion(5)), 144U);
  for (const FieldInfo &Info : FieldTable)
    EXPECT_EQ(&infoOf(Info.Id), &Info) << Info.Name.str();
}

TEST(Mib, AddsCountersAndKeepsExtremes) {
  Mib Sum =
      mibOf({{AllocCount, 2}, {MinSize, 8}, {MaxSize, 9}, {NumMigratedCpu, 1}});
  Sum.add(mibOf(
      {{AllocCount, 3}, {MinSize, 4}, {MaxSize, 5}, {NumMigratedCpu, 2}}));
  EXPECT_EQ(
      Sum,
      mibOf(
          {{AllocCount, 5}, {MinSize, 4}, {MaxSize, 9}, {NumMigratedCpu, 3}}));
}

TEST(Mib, ForgetsAFieldThatOneSideLacks) {
  Mib Sum = mibOf({{AllocCount, 2}, {TotalSize, 80}});
  Sum.add(mibOf({{AllocCount, 3}, {MaxSize, 5}}));
  EXPECT_EQ(Sum, mibOf({{AllocCount, 5}}));
}

TEST(Mib, KeepsMeansWhenTheCountOutgrowsAFile) {
  Mib Stats =
      mibOf({{AllocCount, 3}, {TotalLifetime, 600000}, {TotalSize, 30}});
  Stats.scale(uint64_t{1} << 32);
  EXPECT_FALSE(Stats.fits());
  Mib Fit = Stats.fitted();
  EXPECT_EQ(Fit[AllocCount], UINT32_MAX);
  EXPECT_EQ(Fit[TotalLifetime], uint64_t{200000} * UINT32_MAX);
  EXPECT_EQ(Fit[TotalSize], uint64_t{30} << 32);
}

TEST(Mib, KeepsMeansWhenATotalOutgrows64Bits) {
  Mib Stats = mibOf({{AllocCount, 1000},
                     {TotalLifetime, 7000},
                     {TotalLifetimeAccessDensity, UINT64_MAX / 1000 * 1000},
                     {TotalSize, UINT64_MAX - 1}});
  Stats.add(Mib(Stats));
  EXPECT_EQ(Stats[TotalSize], UINT64_MAX);
  Mib Fit = Stats.fitted();
  EXPECT_EQ(Fit[TotalLifetime], 7 * Fit[AllocCount]);
  EXPECT_EQ(Fit[TotalLifetimeAccessDensity],
            UINT64_MAX / 1000 * Fit[AllocCount]);
}

TEST(Mib, EstimatesDensitiesFromTheMeans) {
  Mib Stats = mibOf({{AllocCount, 2},
                     {TotalSize, 200},
                     {TotalAccessCount, 600},
                     {TotalLifetime, 4000}});
  estimateDensities(Stats);
  EXPECT_EQ(Stats[TotalAccessDensity], 600U);
  EXPECT_EQ(Stats[TotalLifetimeAccessDensity], 300U);
}

/// Gives LLVM's options, which are clang's, the values of \p Limits.
static void setLlvmOptions(const Thresholds &Limits) {
  auto Set = []<typename T>(StringRef Name, T Value) {
    static_cast<llvm::cl::opt<T> *>(llvm::cl::getRegisteredOptions()[Name])
        ->setValue(Value);
  };
  Set("memprof-lifetime-access-density-cold-threshold", Limits.ColdDensity);
  Set("memprof-ave-lifetime-cold-threshold", Limits.ColdLifetime);
  Set("memprof-min-ave-lifetime-access-density-hot-threshold",
      Limits.HotDensity);
  Set("memprof-use-hot-hints", Limits.UseHotHints);
}

TEST(Classify, DrawsTheLinesWhereClangDoes) {
  const std::map<llvm::AllocationType, AllocClass> Ours = {
      {llvm::AllocationType::Cold, AllocClass::Cold},
      {llvm::AllocationType::NotCold, AllocClass::NotCold},
      {llvm::AllocationType::Hot, AllocClass::Hot}};
  std::set<AllocClass> Seen;
  auto Around = [](uint64_t Total) {
    return std::array{Total - Total / 1000000 - 1, Total - 1, Total, Total + 1,
                      Total + Total / 1000000 + 1};
  };
  auto Compare = [&](const Thresholds &Limits) {
    // Large counts show whether both sides round alike.
    for (uint64_t Count : {1U, 3U, 1000U, 16777217U, UINT32_MAX})
      for (double Line : {static_cast<double>(Limits.ColdDensity),
                          static_cast<double>(Limits.HotDensity)})
        for (uint64_t Density :
             Around(std::llround(100 * Line * static_cast<double>(Count))))
          for (uint64_t Lifetime : Around(1000 * Count * Limits.ColdLifetime)) {
            AllocClass Class =
                classify(mibOf({{AllocCount, Count},
                                {TotalLifetimeAccessDensity, Density},
                                {TotalLifetime, Lifetime}}),
                         Limits);
            ASSERT_EQ(Class, Ours.at(llvm::memprof::getAllocType(Density, Count,
                                                                 Lifetime)))
                << Count << " " << Density << " " << Lifetime;
            Seen.insert(Class);
          }
  };
  // First with LLVM's own defaults, which must be ours.
  Compare({});
  for (Thresholds Limits : {Thresholds{.UseHotHints = true},
                            Thresholds{2.5F, 1, 7, true}, Thresholds{}}) {
    setLlvmOptions(Limits);
    Compare(Limits);
  }
  EXPECT_EQ(Seen.size(), 3U);
}

TEST(Clones, GoByTheNameThatClangMatches) {
  for (StringRef Name :
       {"f", "f.resume", "f.destroy", "f.cleanup", "f.noalloc", "f.memprof.2",
        "f.resume.llvm.7", "f.resume.memprof.1"})
    EXPECT_EQ(nameAtMatching(Name), "f") << Name.str();
  EXPECT_EQ(nameAtMatching("f.__uniq.3.resume"), "f.__uniq.3");
  EXPECT_EQ(nameAtMatching("resume"), "resume");
  EXPECT_EQ(nameAtMatching(".resume"), ".resume");
}

TEST(Classify, DoesNotTakeAMissingDensityForZero) {
  EXPECT_EQ(classify(mibOf({{AllocCount, 1}, {TotalLifetime, 900000}}), {}),
            AllocClass::NotCold);
}

TEST(Guid, HashesTheCanonicalName) {
  EXPECT_EQ(guidOf("main"), 15822663052811949562U);
  EXPECT_EQ(guidOf("main.llvm.7"), guidOf("main"));
  EXPECT_EQ(canonicalName("f.part.1.llvm.2"), "f");
  EXPECT_EQ(canonicalName("f.llvm.2.part.1"), "f.llvm.2");
  EXPECT_EQ(canonicalName("f.llvm.2.cold"), "f.llvm.2.cold");
  EXPECT_EQ(canonicalName("f.__uniq.3"), "f.__uniq.3");
}

namespace {
/// One stack, in which g is inlined into itself and then into f.
struct Collecting : testing::Test {
  Profile P;
  RecordCollector Records{P};
  FunctionId F = P.internFunction("f");
  FunctionId G = P.internFunction("g");
  StackId Stack =
      Records.internStack({{G, 1, 1, true}, {G, 2, 1, true}, {F, 3, 1, false}});

  void list(FunctionId Owner, std::initializer_list<uint64_t> Sizes) {
    Records.beginRecord(Owner);
    for (uint64_t Size : Sizes)
      Records.addAllocSite(Stack, mibOf({{TotalSize, Size}}));
  }
};
} // namespace

TEST_F(Collecting, CountsAContextOnceHoweverOftenItIsListed) {
  list(G, {5, 5, 5, 5, 7, 7});
  list(F, {5, 5, 7});
  EXPECT_EQ(P.Contexts.size(), 3U);
  EXPECT_EQ(P.total(TotalSize), 17U);
}

TEST_F(Collecting, NeedsNoParticularRecord) {
  list(G, {5, 5, 7, 7});
  EXPECT_EQ(P.total(TotalSize), 12U);
}

TEST_F(Collecting, AddsASecondRecordOfOneFunction) {
  list(F, {5});
  list(G, {5});
  list(F, {5});
  list(G, {5});
  EXPECT_EQ(P.total(TotalSize), 10U);
}

TEST_F(Collecting, ListsRepeatsOnlyAsFound) {
  P.Contexts.add({.Stack = Stack, .ImpliesRecords = true});
  auto Sizes = [&](RecordOrder Order) {
    std::vector<std::pair<size_t, size_t>> Counts;
    for (const Record &R : RecordView(P, Order, 1).Records)
      Counts.emplace_back(R.AllocSites.size(), R.CallSites.size());
    return Counts;
  };
  using Pair = std::pair<size_t, size_t>;
  EXPECT_THAT(Sizes(RecordOrder::AsFound), ElementsAre(Pair(2, 1), Pair(1, 1)));
  EXPECT_THAT(Sizes(RecordOrder::ByName), ElementsAre(Pair(1, 1), Pair(1, 1)));
}
