// Reading YAML line by line gives what yaml-cpp makes of the whole text.
#include "../../fuzz/YamlTrace.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace memprof::detail {
namespace {

constexpr StringRef Sample = R"(---
# A comment,
Top:
  - Id:   0xab12 # name
    List:
      - Deep:
          - { A: 0x1f, B: 4294967295, 
              C: false }
        Name: 'it''s'
    Flush:
    -
      -
        Text: "a\x41"
    - - null
    Empty:
  -
    Cells: [1, 22, 333]
    Words: 1 2 3
...
---
Other: 'e1'
)";

TEST(YamlByLine, ReadsPrintedLayouts) {
  EXPECT_EQ(compareYamlReadings(Sample), Agreement::Same);
  std::string Windows;
  for (char C : Sample)
    Windows += C == '\n' ? "\r\n" : std::string(1, C);
  EXPECT_EQ(compareYamlReadings(Windows), Agreement::Same);
}

TEST(YamlByLine, LeavesWhatSpansLines) {
  for (StringRef Text :
       {"A: |\n  # text\n", "A: one\n  two\n", "A: &x 1\nB: *x\n",
        "A: 'one\nB: two'\n", "A: !t\n  B: 1\n", "? A\n: B\n", "{A: 1}\n"})
    EXPECT_EQ(compareYamlReadings(Text), Agreement::GaveUp) << Text.str();
}

TEST(YamlByLine, AgreesAfterAnyEdit) {
  constexpr std::array Pieces = {
      "",  " ",  "  ", "\n", "\n  ", "\n    ", "- ", "-", ":",   ": ",  ",",
      "#", " #", "'",  "\"", "\\",   "[",      "]",  "{", "}",   "&a ", "*a",
      "|", ">",  "!",  "? ", "~",    "\r",     "\t", "%", "---", "...", "K: "};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  size_t Compared = 0;
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text = Sample.str();
    for (size_t Edits = 1 + Random() % 3; Edits--;) {
      size_t At = Random() % Text.size();
      size_t Dropped = Random() % 2 ? 0 : Random() % 8;
      Text.replace(At, Dropped, Pieces[Random() % Pieces.size()]);
    }
    Agreement Outcome = compareYamlReadings(Text);
    EXPECT_NE(Outcome, Agreement::Different) << Text;
    Compared += Outcome == Agreement::Same;
  }
  EXPECT_GT(Compared, 500U);
}

} // namespace
} // namespace memprof::detail
