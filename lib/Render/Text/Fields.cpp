#include "Render/Text/Fields.h"

#include "Render/Wording/FigureText.h"
#include "Render/Wording/Units.h"
#include "Render/Text/LayoutTable.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

static constexpr size_t MostNames = 8;

namespace {
class FieldsPrinter {
public:
  FieldsPrinter(const Report &R, FieldsStyle Style, Terminal &Out)
      : R(R), Style(Style), Out(Out) {}

  void print(const FieldReport &Found) {
    printSummary(Found);
    size_t Shown = limit(Found.Types.size(), Style.Types);
    for (const TypeReport &Type : ArrayRef(Found.Types).take_front(Shown))
      printType(Type);
    if (Shown < Found.Types.size()) {
      Out.line();
      Out.paragraph("... " + countOf(Found.Types.size() - Shown, "more type"),
                    0, Ink::Faint);
    }
    for (const UntypedGroup &Group : Found.Untyped)
      printUntyped(Group);
    if (Shown)
      printLegend();
  }

private:
  static size_t limit(size_t Count, size_t Most) {
    return Most ? std::min(Count, Most) : Count;
  }
  std::string bytesAndShare(uint64_t Bytes) const {
    return formatStr("{0} ({1})", formatBytes(Bytes),
                     percentOf(Bytes, R.kept()[Metric::Bytes]));
  }

  void printSummary(const FieldReport &Found) {
    Out.paragraph(formatStr("{0}: {1} typed, {2} untyped",
                            describeAmounts(R, R.kept()),
                            bytesAndShare(Found.TypedBytes),
                            bytesAndShare(Found.UntypedBytes)),
                  0, Ink::Bold);
    if (R.runs() > 1)
      Out.paragraph("This is " + describeRuns(R) + ".");
    if (Found.SystemBytes)
      Out.paragraph(formatStr(
          "Of what is allocated outside the system's libraries, {0} is typed.",
          percentOf(Found.TypedBytes,
                    R.kept()[Metric::Bytes] - Found.SystemBytes)));
    if (Found.OverheadBytes)
      Out.paragraph(bytesAndShare(Found.OverheadBytes) +
                    " is the overhead of nodes, control blocks and cookies.");
    if (Found.OpaqueBytes)
      Out.paragraph(bytesAndShare(Found.OpaqueBytes) +
                    " is in types whose fields are unknown; compile with "
                    "-fstandalone-debug.");
  }

  void printType(const TypeReport &Type) {
    const Layout &Shape = *Type.Shape;
    Out.line();
    Out.paragraph(typeText(R, Shape.Name) +
                      (Shape.IsOverhead ? " [overhead]" : ""),
                  0, Ink::Bold);
    Out.paragraph(
        formatStr("{0} in {1} of {2} B{3}; {4}", bytesAndShare(Type.Bytes),
                  countOf(Type.Objects, "object"), Shape.OwnBytes,
                  Shape.OwnBytes < Shape.Size ? " beside the element" : "",
                  Type.Accesses ? countOf(Type.Accesses, "access")
                                : "no instrumented access"),
        2);
    if (Shape.isOpaque())
      Out.paragraph("Its fields are unknown: " +
                        Out.spell(explain(UntypedReason::OnlyDeclared)) + ".",
                    2, Ink::Yellow);
    if (Shape.hasFields())
      printLayoutTable(R, Type, Marks, Out);

    Out.paragraph("Allocated at:", 2);
    printSites(Type.Sites, [&](const TypeSite &Site) {
      std::string Remark;
      if (Site.Within)
        Remark =
            formatStr("with {0} B of overhead in {1}", Site.Within->OwnBytes,
                      typeText(R, Site.Within->Name));
      if (Site.Source == TypeSource::Assumed)
        return "type assumed" + (Remark.empty() ? "" : ", " + Remark);
      if (Site.Source == TypeSource::WrappedAllocator)
        return "type doubtful if the allocator draws on a shared pool" +
               (Remark.empty() ? "" : "; " + Remark);
      return Remark;
    });
    if (Shape.hasFields() && Shape.Type && !Shape.Type->IsStandard)
      printAdvice(Type);
  }

  template <typename Site, typename Fn>
  void printSites(const std::vector<Site> &Sites, Fn RemarkOn) {
    size_t Shown = limit(Sites.size(), Style.Sites);
    std::vector<TableLine> Lines;
    for (const Site &Each : ArrayRef(Sites).take_front(Shown))
      Lines.push_back({{{formatStr("{0,12}", formatBytes(Each.Bytes))}},
                       {Each.Title.Name},
                       Each.Title.Source});
    printTable(Out, Lines, [&](size_t I) {
      if (std::string Remark = RemarkOn(Sites[I]); !Remark.empty())
        Out.paragraph(Remark, 16, Ink::Faint);
    });
    if (Shown < Sites.size())
      Out.paragraph("... " + countOf(Sites.size() - Shown, "more site"), 14,
                    Ink::Faint);
  }

  static std::string namesOf(const Layout &Shape, ArrayRef<size_t> Fields) {
    std::vector<std::string> Names;
    for (size_t I : Fields)
      Names.push_back(printable(Shape.Slots[I].Path));
    return listOf(Names, MostNames);
  }

  void printAdvice(const TypeReport &Type) {
    const Layout &Shape = *Type.Shape;
    const Savings &Gain = Type.Gain;
    std::vector<std::string> Advice;
    if (Gain.IdleBytes && !Type.Accesses)
      Advice.push_back(formatStr("No instrumented access to any field: not "
                                 "allocating it would save {0}.",
                                 formatBytes(Type.Bytes)));
    else if (Gain.IdleBytes)
      Advice.push_back(formatStr(
          "No instrumented access to {0}: removing or moving out {1} of {2} B "
          "would save {3}.",
          namesOf(Shape, Gain.Idle), Gain.IdleBytes, Shape.Size,
          formatBytes(Type.IdleTotal)));
    if (Gain.OversizedBytes)
      Advice.push_back(formatStr(
          "Only the start of {0} has instrumented accesses: {1} B less would "
          "save {2}.",
          namesOf(Shape, Gain.Oversized), Gain.OversizedBytes,
          formatBytes(Type.OversizedTotal)));
    if (Gain.ReorderedSize)
      Advice.push_back(formatStr("Reorder as {0}: less padding makes it {1} B, "
                                 "not {2}, and saves {3}.",
                                 printable(llvm::join(Gain.Order, ", ")),
                                 Gain.ReorderedSize, Shape.Size,
                                 formatBytes(Type.ReorderTotal)));
    if (!Gain.Hot.empty())
      Advice.push_back(formatStr(
          "The hot fields ({0}) span {1}{2}.", namesOf(Shape, Gain.Hot),
          countOf(Gain.HotLines, "cache line"),
          Gain.FewestHotLines < Gain.HotLines
              ? formatStr("; side by side they could span {0}",
                          Gain.FewestHotLines)
              : ", and could span no fewer"));
    if (!Advice.empty())
      Out.paragraph("What to do:", 2);
    for (const std::string &Each : Advice)
      Out.paragraph(Each, 4, Ink::Green);
  }

  void printUntyped(const UntypedGroup &Group) {
    Out.line();
    Out.paragraph(formatStr("Untyped, {0}: {1}", bytesAndShare(Group.Bytes),
                            Out.spell(explain(Group.Reason))),
                  0, Ink::Yellow);
    printSites(Group.Sites, [&](const UntypedSite &Site) {
      return Group.Reason == UntypedReason::Damaged ? printable(Site.Detail)
                                                    : typeText(R, Site.Detail);
    });
  }

  void printLegend() {
    Out.line();
    printFieldMarks(Marks, Out);
    Out.paragraph(
        formatStr("Accesses are counted for each 8-byte cell, in instrumented "
                  "code and in this workload only; memset and memcpy are "
                  "charged to the wrong cells. Hot fields have {0}% of a "
                  "type's accesses. Cache lines are counted from the start of "
                  "the object.",
                  HotPercent),
        0, Ink::Faint);
  }

  const Report &R;
  FieldsStyle Style;
  Terminal &Out;
  std::set<char> Marks;
};
} // namespace

void printFields(const Report &R, const FieldReport &Found, FieldsStyle Style,
                 Terminal &Out) {
  FieldsPrinter(R, Style, Out).print(Found);
}

} // namespace memprof::detail
