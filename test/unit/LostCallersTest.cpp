// The rule for lost callers, on the stacks that its header gives as examples.
#include "Model/LostCallers.h"

#include <gtest/gtest.h>

namespace memprof::detail {
namespace {

class LostCallers : public testing::Test {
protected:
  LocationId addLocation(ModuleId Module, UnwindFacts Facts) {
    Rule.Facts.add(Facts);
    return P.Locations.add({.Module = Module});
  }
  bool isLost(ArrayRef<LocationId> Stack, const Context &C = {}) const {
    return Rule.hasLostCallers(P, C, Stack);
  }

  Profile P;
  LostCallerRule Rule;
  ModuleId Executable = P.Modules.add({.IsMain = true});
  ModuleId OwnLibrary = P.Modules.add({});
  ModuleId SystemLibrary = P.Modules.add({.IsSystem = true});
  LocationId Main =
      addLocation(Executable, {.IsUserCode = true, .IsStart = true});
  LocationId Work = addLocation(Executable, {.IsUserCode = true});
  LocationId Plugin = addLocation(OwnLibrary, {.IsUserCode = true});
  LocationId System = addLocation(SystemLibrary, {.IsSystemCode = true});
  LocationId Loader =
      addLocation(SystemLibrary, {.IsSystemCode = true, .IsStart = true});
  LocationId Junk = addLocation(None<ModuleId>, {});
};

TEST_F(LostCallers, AStackThatReachesMainIsComplete) {
  EXPECT_FALSE(isLost({Work, Main, System}));
  EXPECT_FALSE(isLost({Plugin, Main, Junk}));
}

TEST_F(LostCallers, ALibraryMayStartAThread) {
  EXPECT_FALSE(isLost({Work, System}));
  EXPECT_FALSE(isLost({Plugin, System, Junk}));
}

TEST_F(LostCallers, ALibraryDoesNotAllocateByItself) {
  EXPECT_TRUE(isLost({System}));
  EXPECT_TRUE(isLost({Plugin}));
  EXPECT_TRUE(isLost({Junk}));
  EXPECT_FALSE(isLost({Loader, System}));
}

TEST_F(LostCallers, ASystemLibrarySkipsItsCallerUnlessUnwindingIsExact) {
  EXPECT_TRUE(isLost({System, Main, System}));
  Rule.ReachesProcessEntry = true;
  EXPECT_FALSE(isLost({System, Main, System}));
}

TEST_F(LostCallers, ALibraryMayCallTheProgramsCopyOfATemplate) {
  LocationId Template = addLocation(Executable, {.IsStandardCode = true});
  EXPECT_TRUE(isLost({Template, System}));
  EXPECT_TRUE(isLost({Template, System, Main, System}));
  EXPECT_FALSE(isLost({Template, Work, System}));
}

TEST_F(LostCallers, JunkShowsThatTheProgramHasNoFramePointers) {
  EXPECT_TRUE(isLost({Work, Junk}));
  EXPECT_FALSE(isLost({Work}));
}

TEST_F(LostCallers, ATruncatedStackMayEndAnywhere) {
  EXPECT_FALSE(isLost({Plugin}, {.Truncated = true}));
}

TEST_F(LostCallers, TheExceptionPoolHasNoCallers) {
  Context Pool{.AllocatedBy = Allocator::Malloc};
  Pool.Stats.set(Field::AllocCount, 2);
  Pool.Stats.set(Field::TotalSize, uint64_t{2} * 72704);
  EXPECT_FALSE(isLost({System}, Pool));
}

TEST_F(LostCallers, OnlyInARawProfileDoesTimeZeroComeBeforeTheProgram) {
  Context Early;
  Early.Stats.set(Field::DeallocTimestamp, 5);
  EXPECT_FALSE(isLost({System}, Early));
  Early.LacksHeapTable = false;
  EXPECT_TRUE(isLost({System}, Early));
}

} // namespace
} // namespace memprof::detail
