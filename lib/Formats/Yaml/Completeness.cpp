#include "Formats/Yaml/Completeness.h"

#include "Formats/Yaml/Listings.h"
#include "Support/Error.h"
#include "Support/Text.h"

#include <array>

namespace memprof::detail {

namespace {
/// The comments, markers and blank lines before a document or the file's end.
struct Separator {
  explicit Separator(StringRef Before);

  /// The "# MemProfSummary:" comments, which only printers write.
  unsigned Summaries = 0;
  bool EndsDocument = false;
  StringRef LastContent;
};
} // namespace

Separator::Separator(StringRef Before) {
  while (!Before.empty()) {
    size_t Break = Before.rfind('\n');
    StringRef Line = Before.substr(Break + 1).trim();
    Before = Before.take_front(Break == StringRef::npos ? 0 : Break);
    Summaries += Line == "# MemProfSummary:";
    EndsDocument |= Line.starts_with("...");
    if (Line.consume_front("---") || Line.consume_front("..."))
      Line = Line.ltrim();
    if (!Line.empty() && !Line.starts_with("#")) {
      LastContent = Line;
      return;
    }
  }
}

/// Whether \p Text starts as printRawYaml starts, as far as it goes.
static bool startsLikePrintedRaw(StringRef Before, StringRef Text) {
  if (!Before.rtrim().ends_with("---"))
    return false;
  constexpr std::array<StringRef, 6> Printed = {
      "MemprofRaw:", "-", "  Version:", "  Segments:", "  -", "    BuildId:"};
  for (StringRef Wanted : Printed) {
    if (Text.ltrim().empty() || Text.starts_with("---"))
      break;
    StringRef Line;
    std::tie(Line, Text) = Text.split('\n');
    // The line may be cut short. Only a line with a key may have more text than
    // Wanted.
    if (!Wanted.starts_with(Line.rtrim()) &&
        (Wanted.ends_with("-") || !Line.starts_with(Wanted)))
      return false;
  }
  return true;
}

/// Whether \p Some is a first part of \p All, in the order of printing.
static bool stopsShortOf(FieldSet Some, FieldSet All) {
  FieldSet Start;
  for (const FieldInfo &Info : FieldTable)
    if (All.contains(Info.Id)) {
      if (Start == Some)
        return true;
      Start.insert(Info.Id);
    }
  return false;
}

static bool endsInsideMib(const Profile &P, const DocumentTraits &Dump,
                          bool HasSummary) {
  if (P.AllocSites.empty())
    return false;
  // Older printers have no summary, and fewer fields.
  FieldSet Whole = P.Contexts[P.AllocSites.front().Context].Stats.fields();
  if (HasSummary && P.AllocSites.size() == 1)
    Whole = FieldSet::where(
        [&](const FieldInfo &Info) { return Info.Stable || Dump.HasVersion; });
  const Context &Last = P.Contexts[P.AllocSites.back().Context];
  return stopsShortOf(Last.Stats.fields(), Whole) ||
         Last.Stats[Field::AccessHistogramSize] != Last.Histogram.size();
}

/// The dialect has no end marker, so only its content can show that the end is
/// missing.
static std::string lackOfDump(const Profile &P, const DocumentTraits &Dump,
                              bool HasSummary, StringRef UnendedLine) {
  if (Dump.NumMibInfo && *Dump.NumMibInfo != P.AllocSites.size())
    return formatStr("NumMibInfo is {0}, but there are {1} alloc sites",
                     *Dump.NumMibInfo, P.AllocSites.size());
  if (!HasSummary && !Dump.HasWholeSummary)
    return {};
  if (!Dump.HasRecordsKey)
    return "this printed profile ends before its Records";
  if (endsInsideMib(P, Dump, HasSummary))
    return "the last MemInfoBlock of this printed profile lacks its end";
  // A last line with one of these three keys is complete, since it would not
  // have parsed otherwise.
  if (!UnendedLine.empty() && !UnendedLine.starts_with("Inline:") &&
      !UnendedLine.starts_with("AccessHistogram:") && UnendedLine != "Records:")
    return "this printed profile ends in the middle of a line";
  MissingCalls Missing = findMissingCalls(P);
  if (Missing.InRecords)
    return formatStr("this printed profile lacks {0} of its stacks",
                     countOf(Missing.InRecords, "call site"));
  if (Missing.Records)
    return formatStr("unless it was printed for chosen functions, this profile "
                     "lacks {0} of callers",
                     countOf(Missing.Records, "record"));
  return {};
}

void checkCompleteness(StringRef File, ArrayRef<DocumentTraits> Documents,
                       ArrayRef<Profile> Profiles, Diagnostics &Diag) {
  using Kind = DocumentTraits::Kind;
  auto WarnOfCut = [&](unsigned Line, const std::string &Lack) {
    Diag.warning(formatStr("line {0}: {1}: was the text truncated or edited?",
                           Line, Lack));
  };
  for (const DocumentTraits &Document : Documents) {
    if (!Document.GuidWarning.empty())
      Diag.warning(Document.GuidWarning);
    bool IsLast = &Document == &Documents.back();
    StringRef Before = File.drop_back(Document.Rest.size());
    bool HasSummary = Separator(Before).Summaries;
    Separator After(File.drop_back(IsLast ? 0 : (&Document + 1)->Rest.size()));

    std::string Lack;
    if (Document.Type == Kind::Dump) {
      bool Unended = IsLast && File.end() == After.LastContent.end();
      Lack = lackOfDump(Profiles[Document.Profile], Document, HasSummary,
                        Unended ? After.LastContent : "");
    } else if (!After.EndsDocument &&
               (Document.Type == Kind::Records
                    ? HasSummary
                    : !Document.OmitsFields &&
                          startsLikePrintedRaw(Before, Document.Rest))) {
      Lack = "this printed profile lacks its closing '...'";
    }
    if (Lack.empty() && After.Summaries > (IsLast ? 0U : 1U))
      Lack = "a summary follows this profile, but the profile that it "
             "describes is missing";

    if (!Lack.empty())
      WarnOfCut(Document.NumMibInfo ? Document.NumMibInfoLine : Document.Line,
                Lack);
    else if (Document.Type != Kind::Raw)
      warnOfDisagreement(Profiles[Document.Profile], Diag);
  }
}

} // namespace memprof::detail
