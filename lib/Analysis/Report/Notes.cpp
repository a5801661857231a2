#include "Analysis/Report/Notes.h"

#include "Analysis/Report/Accuracy.h"
#include "Analysis/Report/Units.h"
#include "Model/Histogram.h"
#include "Support/Text.h"

#include <set>

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

/// In milliseconds. In a shorter run, one tick of the clock is over 1%.
static constexpr uint64_t ShortRun = 100;

std::string describeAmounts(const Report &R, const Figures &Sum) {
  std::string Text;
  if (R.has(Metric::Bytes))
    Text = formatBytes(Sum[Metric::Bytes]);
  if (R.has(Metric::Count))
    Text += (Text.empty() ? "" : " in ") +
            countOf(Sum[Metric::Count], "allocation");
  if (R.options().Measure == Metric::Accesses)
    Text += (Text.empty() ? "" : " with ") +
            countOf(Sum[Metric::Accesses], "access");
  return Text;
}

std::string describeRuns(const Report &R) {
  if (R.runs() == 1)
    return "1 run";
  return formatStr("the {0} of {1} runs", R.options().PerRun ? "mean" : "sum",
                   R.runs());
}

std::vector<std::string> summaryOf(const Report &R) {
  Figures Total = R.total();
  std::string Amounts = formatStr("{0} from {1}", describeAmounts(R, Total),
                                  countOf(Total.Contexts, "context"));
  if (R.has(Metric::ColdBytes))
    Amounts +=
        formatStr("; {0} ({1}) cold", formatBytes(Total[Metric::ColdBytes]),
                  percentOf(Total.ColdBytes, Total.sumOf(Metric::Bytes)));
  std::string Runs = describeRuns(R);
  Runs[0] = llvm::toUpper(Runs[0]);
  if (R.has(Metric::Live))
    Runs +=
        formatStr("; {0} live on average", formatBytes(Total[Metric::Live]));

  std::vector<std::string> Lines = {Amounts, Runs};
  if (const ReportOptions &Options = R.options(); Options.Only != Preset::All)
    Lines.push_back(
        describe(Options.Only, Options.Limits) + ": " +
        (R.kept().Contexts ? describeAmounts(R, R.kept()) : "none"));
  return Lines;
}

static Message describeForks(const Report &R) {
  uint64_t Sharing = R.profile().Source.sharingLayouts();
  if (!Sharing)
    return {};
  return formatStr(
      "{0} inputs share one address layout, as a parent and its forked "
      "children do, or runs without address randomization. A child repeats "
      "what its parent allocated before the fork, so the sum counts that again",
      Sharing);
}

static Message describeLostCallers(const Report &R) {
  const Figures &Kept = R.kept();
  if (!Kept.LostBytes)
    return {};
  return formatStr(
             "{0} ({1}) lost their callers in code without frame pointers, "
             "and may show wrong ones. To get them, run with "
             "MEMPROF_OPTIONS=fast_unwind_on_malloc=0, "
             "which is several times slower",
             formatBytes(Kept.perRun(Kept.LostBytes)),
             percentOf(Kept.LostBytes, R.total().sumOf(Metric::Bytes))) +
         Message(Remedy::RecordExactStacks);
}

static Message describeMissingLibraries(const Report &R) {
  if (!R.kept().MissingLibrary)
    return {};
  const Profile &P = R.profile();
  std::set<std::string> Libraries;
  Figures Sum;
  for (ContextId Id : P.Contexts.ids())
    if (ModuleId Library = R.missingLibraryOf(Id); Library != None<ModuleId>) {
      Libraries.insert(P.Modules[Library].name());
      Sum.add(R.figuresOf(Id));
    }
  return formatStr("{0} came from a library that was not found ({1}), and "
                   "are charged to its callers",
                   describeAmounts(R, Sum),
                   listOf(std::vector(Libraries.begin(), Libraries.end()))) +
         Message(Remedy::AddLibraries);
}

static Message describeNearMisses(const Report &R) {
  std::vector<std::pair<FrameRef, Figures>> Sites = R.nearMisses().vec();
  if (Sites.empty())
    return {};
  std::ranges::stable_sort(Sites, std::greater(), [](const auto &Site) {
    return Site.second.sumOf(Metric::Bytes);
  });
  Figures Sum;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Names;
  for (const auto &[At, Own] : Sites) {
    Sum.add(Own);
    RowTitle Title = titleOf(R, GroupBy::Site, At);
    Names.insert(Title.Name + (Title.Source.empty() ? "" : " ") + Title.Source);
  }
  Message Text = formatStr(
      "{0} outside the preset may be untouched too, since small blocks inherit "
      "the access counts of earlier ones: {1}",
      describeAmounts(R, Sum), listOf(Names.getArrayRef(), 5));
  if (R.total().Stats[Field::AccessHistogramSize])
    return Text;
  return Text + ". A build with -mllvm -memprof-histogram tells them apart" +
         Remedy::BuildWithHistograms;
}

/// With the marks that formatMarked gives them, if \p Marked.
static std::vector<Message> accessCaveats(const Figures &Sum, bool Marked) {
  std::vector<Message> Notes;
  if (Sum.Inherited)
    Notes.emplace_back(formatStr(
        "{0} may be too high: blocks under {1} inherit the counts of earlier "
        "blocks and of neighbours, as can the end of a larger one",
        Marked ? "Accesses and densities with ~" : "Access figures",
        formatBytes(SmallBlock)));
  if (Sum.Capped)
    Notes.emplace_back(formatStr(
        "{0} may be too low, and the class too cold: with histograms, a count "
        "stops at {1} for each 8 bytes of a block",
        Marked ? "Accesses and densities with >" : "Access figures",
        CellLimit));
  return Notes;
}

static Message describeUncountedRuns(const Report &R) {
  if (!R.profile().Source.hasGuidsOnly())
    return {};
  return Message("A merged profile counts as one run, since it does not say "
                 "how many it sums: what is given for a run may be that of "
                 "several");
}

static std::vector<Message> liveCaveats(const Report &R) {
  const Provenance &Source = R.profile().Source;
  std::vector<Message> Notes = {UnreportedBlocks.str()};
  if (Source.HasEstimatedRunLength)
    Notes.emplace_back("An input has no timestamps, so live bytes take its "
                       "longest lifetime for the length of its run");
  if (Source.ShortestRun < ShortRun)
    Notes.emplace_back(
        formatStr("A run took only {0} ms and lifetimes are whole "
                  "milliseconds, so live bytes are rough",
                  Source.ShortestRun));
  if (R.runs() > 1 && !R.options().PerRun)
    Notes.push_back(Message("Live bytes add up over the runs, as if all ran "
                            "at once") +
                    Remedy::DivideByRuns);
  // Otherwise it is among the general caveats.
  if (!R.options().PerRun)
    Notes.push_back(describeUncountedRuns(R));
  std::erase(Notes, Message());
  return Notes;
}

/// Those that hold whatever is measured.
static std::vector<Message> generalCaveats(const Report &R) {
  std::vector<Message> Notes = {describeNearMisses(R), describeForks(R),
                                describeLostCallers(R)};
  if (R.profile().Source.HasEstimatedDensities)
    Notes.emplace_back("Densities and classes are estimates: raw version 1 "
                       "records no densities");
  if (R.options().PerRun)
    Notes.push_back(describeUncountedRuns(R));
  std::erase(Notes, Message());
  return Notes;
}

std::vector<Message> caveatsOf(const Report &R) {
  std::vector<Message> Notes;
  Metric Measure = R.options().Measure;
  if (Measure == Metric::Live) {
    Notes.emplace_back("Live bytes are the mean over a run, not the peak, and "
                       "an estimate where a context's sizes differ");
    llvm::append_range(Notes, liveCaveats(R));
  }
  if (Measure == Metric::Accesses || Measure == Metric::ColdBytes ||
      R.options().Only == Preset::Cold)
    llvm::append_range(Notes, accessCaveats(R.kept(), /*Marked=*/false));
  if (Message Missing = describeMissingLibraries(R); !Missing.empty())
    Notes.push_back(Missing);
  llvm::append_range(Notes, generalCaveats(R));
  return Notes;
}

static std::vector<Message> explainMarks(const Report &R,
                                         const Ranking &Ranked) {
  const Figures &Shown = Ranked.Shown;
  bool HasSites = Ranked.By != GroupBy::Leaf;
  std::vector<Message> Notes;
  if (Shown.Malloc)
    Notes.emplace_back(
        "[malloc] cannot get a hint: clang hints only operator new");
  if (Shown.Truncated)
    Notes.push_back(Message("[cut] at the runtime's depth limit: raise "
                            "malloc_context_size in MEMPROF_OPTIONS") +
                    Remedy::RecordDeepStacks);
  if (Shown.MissingLibrary && HasSites)
    Notes.push_back("[missing library] " + describeMissingLibraries(R));
  if (llvm::any_of(Ranked.Rows, [&](const Row &Group) {
        return llvm::any_of(marksOf(Group.Sum, Ranked.By),
                            [](StringRef Mark) { return Mark.ends_with("*"); });
      }))
    Notes.emplace_back("* holds for only some of the row's contexts");
  if (HasSites && llvm::any_of(Ranked.Rows, [&](const Row &Group) {
        return Group.At && R.ownerOf(Group.At) == Owner::Unnamed;
      }))
    Notes.push_back(Message("BUILDID+0x... is in a library that was not "
                            "found, and no caller of yours was recorded") +
                    Remedy::AddLibraries);
  return Notes;
}

std::vector<Message> notesOf(const Report &R, const Ranking &Ranked) {
  const Figures &Shown = Ranked.Shown;
  std::vector<Message> Notes;
  auto AddSentences = [&](const std::vector<Message> &Texts) {
    for (const Message &Text : Texts)
      Notes.push_back(Text + ".");
  };
  if (R.total().Contexts && R.has(Metric::Live)) {
    AddSentences({Message("Live is the mean of the bytes alive during a run, "
                          "not the peak") +
                  (R.total().EstimatedLive ? "; ~ marks an estimate, where a "
                                             "context's sizes differ"
                                           : "")});
    AddSentences(liveCaveats(R));
  }
  if (Shown.Contexts && R.has(ClassFields))
    AddSentences({"Lifetime and density (accesses per byte and second) are "
                  "means over the bytes; a class is clang's, from a context's "
                  "means over its allocations"});
  if (R.has(DensityFields) || R.options().Measure == Metric::Accesses)
    AddSentences(accessCaveats(
        R.options().Measure == Metric::Accesses ? R.total() : Shown,
        /*Marked=*/true));
  AddSentences(explainMarks(R, Ranked));
  AddSentences(generalCaveats(R));
  return Notes;
}

} // namespace memprof::detail
