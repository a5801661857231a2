#include "Analysis/Fields/FieldMarks.h"

namespace memprof::detail {

static constexpr std::array AllMarks = {
    FieldMark{'s', nullptr,
              [](const Slot &, const FieldUse &Use) { return Use.IsShared; },
              "shares an 8-byte cell with another field, and the count is the "
              "cell's"},
    FieldMark{
        '+', "capped",
        [](const Slot &, const FieldUse &Use) { return Use.MayHaveStopped; },
        "may be more: a cell stops at 255 for each allocation"},
    FieldMark{
        'l', "last-cell",
        [](const Slot &, const FieldUse &Use) { return Use.MayBeStale; },
        "may be less: a block's last cell keeps the count of an earlier block "
        "at that address"},
    FieldMark{
        'm', "bulk",
        [](const Slot &Each, const FieldUse &) { return isBulk(Each); },
        "an array or a class: memset, memcpy and their like are charged to "
        "the first cell of each 64-byte line, which may be another field's"},
    FieldMark{
        'v', "wide-access",
        [](const Slot &, const FieldUse &Use) { return Use.FollowsAccess; },
        "follows an accessed cell: a 16-byte access counts in its first cell "
        "only"},
    FieldMark{
        'u', "library",
        [](const Slot &Each, const FieldUse &) { return isForeign(Each); },
        "of a library's class, whose own code may not be instrumented"}};

ArrayRef<FieldMark> fieldMarks() { return AllMarks; }

std::string lettersOf(const Slot &Each, const FieldUse &Use) {
  std::string Letters;
  for (const FieldMark &Kind : AllMarks)
    if (Kind.Applies(Each, Use))
      Letters += Kind.Letter;
  return Letters;
}

std::vector<std::string> explainLetters(const std::set<char> &Letters) {
  std::vector<std::string> Sentences;
  for (const FieldMark &Kind : AllMarks)
    if (Letters.contains(Kind.Letter))
      Sentences.push_back(formatStr("[{0}] {1}.", Kind.Letter, Kind.Meaning));
  return Sentences;
}

} // namespace memprof::detail
