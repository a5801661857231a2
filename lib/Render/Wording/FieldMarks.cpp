#include "Render/Wording/FieldMarks.h"

namespace memprof::detail {

/// Whether the field is likely to be copied or cleared as a whole.
static bool isBulk(const Slot &Each, const FieldUse &) {
  return Each.Type && !Each.Type->IsEmpty &&
         Each.Type->Kind != TypeKind::Scalar &&
         Each.Type->Kind != TypeKind::Pointer;
}

/// Whether code that was compiled separately is likely to access the field.
static bool isOfLibrary(const Slot &Each, const FieldUse &) {
  if (!Each.Type)
    return Each.Kind != SlotKind::VtablePointer;
  return Each.Type->HasOpaquePart ||
         (Each.Type->IsStandard && Each.Type->isRecord() &&
          !Each.Type->IsEmpty);
}

static constexpr std::array AllFieldMarks = {
    FieldMark{'s', nullptr,
              [](const Slot &, const FieldUse &Use) { return Use.IsShared; },
              "The field shares an 8-byte cell with another, and shows the "
              "count of the whole cell"},
    FieldMark{
        '+', "capped",
        [](const Slot &, const FieldUse &Use) { return Use.MayBeCapped; },
        "The true count may be higher, because a cell stops at 255 in each "
        "block"},
    FieldMark{
        'l', "last-cell",
        [](const Slot &, const FieldUse &Use) { return Use.MayBeInherited; },
        "The true count may be lower, because a block's last cell keeps "
        "the count of an earlier block at that address"},
    FieldMark{'m', "bulk", isBulk,
              "The field is an array or a class. The runtime charges memset "
              "and memcpy to the first cell of each 64-byte line, which may be "
              "another field's"},
    FieldMark{
        'v', "wide-access",
        [](const Slot &, const FieldUse &Use) { return Use.FollowsAccess; },
        "The field follows an accessed cell, and a 16-byte access counts only "
        "in its first cell"},
    FieldMark{'u', "library", isOfLibrary,
              "The field's class belongs to a library, whose code may not be "
              "instrumented"}};

ArrayRef<FieldMark> fieldMarks() { return AllFieldMarks; }

std::string lettersOf(const Slot &Each, const FieldUse &Use) {
  std::string Letters;
  for (const FieldMark &Kind : AllFieldMarks)
    if (Kind.Applies(Each, Use))
      Letters += Kind.Letter;
  return Letters;
}

std::vector<std::string> explainLetters(const std::set<char> &Letters) {
  std::vector<std::string> Sentences;
  for (const FieldMark &Kind : AllFieldMarks)
    if (Letters.contains(Kind.Letter))
      Sentences.push_back(formatStr("[{0}] {1}.", Kind.Letter, Kind.Meaning));
  return Sentences;
}

} // namespace memprof::detail
