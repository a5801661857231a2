#include "Load/Coverage.h"

#include "gtest/gtest.h"

using namespace memprof::detail;

namespace {

struct Warnings : Diagnostics {
  void warning(const Message &Text) override { Texts.push_back(Text.text()); }
  std::vector<std::string> Texts;
};

TEST(Coverage, SaysOnceForEachFileThatItIsDamaged) {
  Profile P;
  Findings Found;
  for (int I = 0; I < 2; ++I) {
    P.Modules.add({});
    Found.Origins.add({});
  }
  Found.Problems.add({"a: damaged debug info: one", "a: a file is missing",
                      "a: damaged debug info: another"});
  Found.Problems.add(
      {"b: damaged debug info: one", "a: damaged debug info: a third"});
  Warnings Heard;
  Coverage(P, Found).reportProblems(/*LosesFrames=*/true, Heard);
  EXPECT_EQ(Heard.Texts,
            (std::vector<std::string>{"a: damaged debug info: one",
                                      "a: a file is missing",
                                      "b: damaged debug info: one"}));
}

} // namespace
