// The page formats numbers in JavaScript, and is checked against the same
// table.
#include "Render/Wording/Units.h"
#include "Support/Text.h"

#include "gtest/gtest.h"

#include <fstream>
#include <sstream>

namespace memprof::detail {
namespace {

std::string formatAs(const std::string &Kind, double Value) {
  auto Whole = static_cast<uint64_t>(Value);
  if (Kind == "bytes")
    return formatBytes(Whole);
  if (Kind == "count")
    return formatCount(Whole);
  if (Kind == "share")
    return percentOf(Whole, 2000);
  return Kind == "density" ? formatDensity(Value) : formatLifetime(Value);
}

TEST(Units, FollowTheTableThatThePageFollows) {
  std::ifstream Table(MEMPROF_FORMATS_TABLE);
  int Rows = 0;
  for (std::string Line; std::getline(Table, Line);) {
    if (Line.starts_with('#'))
      continue;
    std::istringstream Words(Line);
    std::string Kind;
    std::string Text;
    double Value = 0;
    std::getline(Words >> Kind >> Value >> std::ws, Text);
    EXPECT_EQ(formatAs(Kind, Value), Text) << Line;
    ++Rows;
  }
  EXPECT_GT(Rows, 40);
}

} // namespace
} // namespace memprof::detail
