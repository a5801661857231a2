// Writes each site's name, source lines and types.
#include "Render/Html/PageParts.h"

#include "Render/Html/PageTypes.h"
#include "Render/Wording/SourceText.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace memprof::detail {

static constexpr uint32_t LinesAround = 4;
static constexpr size_t LongestLine = 400;

namespace {
/// Quotes the lines around the sites of one report.
class SourceQuoter {
public:
  SourceQuoter(const Report &R, Binaries &Bins, const SourceOptions &Options)
      : R(R), Files(R.profile(), Bins, Options) {}

  /// Writes the lines. Returns the file if it is missing or has changed.
  const SourceFile *write(json::OStream &J, FrameRef At, Adviser Advise);

private:
  const Report &R;
  SourceFinder Files;
};
} // namespace

/// Escapes control characters, but keeps tabs.
static std::string lineText(StringRef Line) {
  std::vector<std::string> Parts;
  for (StringRef Part : llvm::split(Line.take_front(LongestLine), '\t'))
    Parts.push_back(printable(Part));
  return llvm::join(Parts, "\t") + (Line.size() > LongestLine ? "…" : "");
}

const SourceFile *SourceQuoter::write(json::OStream &J, FrameRef At,
                                      Adviser Advise) {
  const SourceFile &File = Files.fileOf(At);
  uint32_t Line = R.frameAt(At).Line;
  if (File.State == SourceState::Unnamed || !Line)
    return nullptr;
  std::string Caveat = describeState(File).text(Advise);
  if (Line > File.Lines.size() && !File.Lines.empty())
    Caveat = formatStr("the file has no line {0}, so it has changed", Line);
  if (!Caveat.empty())
    J.attribute("linesNote", jsonText("Source: " + Caveat + "."));
  if (Line > File.Lines.size())
    return &File;

  uint32_t First = Line > LinesAround ? Line - LinesAround : 1;
  size_t Last = std::min<size_t>(Line + LinesAround, File.Lines.size());
  json::Array Text;
  for (uint32_t Number = First; Number <= Last; ++Number)
    Text.push_back(lineText(File.line(Number)));
  J.attribute(
      "lines",
      json::Object{{"first", First}, {"at", Line}, {"text", std::move(Text)}});
  return nullptr;
}

Error writeSites(json::OStream &J, ArrayRef<PageSide> Sides,
                 ArrayRef<PageRow> Sites, SharedStacks &Shared, Binaries &Bins,
                 const PageOptions &Options, Diagnostics &Diag) {
  std::array<std::optional<SourceQuoter>, 2> Quoters;
  if (Options.Source)
    for (auto [Each, Side] : llvm::zip(Quoters, Sides))
      Each.emplace(Side.R, Bins, *Options.Source);
  std::set<std::string> Unquoted;
  PageTypes Types(Options);
  if (Error Err = Types.read(Sides, Bins, Diag))
    return Err;

  auto WriteSite = [&](const PageRow &Members) {
    // A diff shows the new side of a site, unless the site has vanished.
    size_t Side = !Members[1].empty();
    const Report &R = Sides[Side].R;
    FrameRef At = R.siteOf(Members[Side].front());
    RowTitle Title = titleOf(R, GroupBy::Site, At);
    J.attribute("name", Title.Name);
    J.attribute("source", Title.Source);
    J.attribute("frame", At ? int64_t{Shared.addFrame(R, At)} : -1);
    Types.writeSite(J, Side, Members[Side]);
    if (std::optional<SourceQuoter> &Lines = Quoters[Side]; At && Lines)
      if (const SourceFile *File = Lines->write(J, At, Options.Advise))
        if (R.codeKindOf(At) == CodeKind::User)
          Unquoted.insert(printable(File->Path));
  };
  J.attributeArray("sites", [&] {
    for (const PageRow &Members : Sites)
      J.object([&] { WriteSite(Members); });
  });

  if (!Options.Source)
    J.attribute("linesNote", (Message("The source is not in this file") +
                              Remedy::IncludeSource + ".")
                                 .text(Options.Advise));
  if (!Unquoted.empty())
    Diag.note("the page lacks the source of " +
              listOf(std::vector(Unquoted.begin(), Unquoted.end())) +
              ", which is missing or has changed" +
              Message(Remedy::GiveSourcePath));
  Types.writeTypes(J);
  return Error::success();
}

} // namespace memprof::detail
