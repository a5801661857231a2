#include "Render/Wording/HintAdvice.h"

#include "Hints/StalenessReport.h"
#include "Model/CompilerFlags.h"
#include "Model/ThresholdFlags.h"
#include "Render/Wording/Notes.h"
#include "Render/Wording/NothingCold.h"
#include "Render/Wording/Units.h"
#include "Render/Wording/VerdictText.h"
#include "Support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

namespace {
class VerdictAdviser {
public:
  VerdictAdviser(const Report &R, const HintTable &Hints, bool HasRules)
      : Hints(Hints), Limits(R.options().Limits), HasRules(HasRules) {}

  VerdictAdvice adviceFor(Verdict Kind) const {
    VerdictAdvice Result{Kind, Hints.Cold[Kind]};
    std::vector<Message> &Lines = Result.Advice;
    // A line for each reason that has cold bytes.
    auto Add = [&](Reason Cause, const Message &Action) {
      if (auto It = Hints.ColdByReason.find(Cause);
          It != Hints.ColdByReason.end())
        Lines.push_back(formatStr("{0}: {1}", formatBytes(It->second),
                                  meaningOf(Kind, Cause)) +
                        Action);
    };
    std::string Use =
        formatStr("{0}MERGED {1}{2}", clang_flags::Use, clang_flags::PassHints,
                  clang_flags::forThresholds(Limits));
    switch (Kind) {
    case Verdict::Cold:
      Result.Title = "hinted directly";
      Lines.emplace_back(
          "Merge the profile, and compile at -O1 or above with " + Use);
      break;
    case Verdict::Cloning:
      Result.Title = "need cloning";
      Lines.emplace_back(formatStr(
          "The same calls also allocate what is not cold, so LTO must clone "
          "their callers: compile and link with {0} {1}",
          Use, clang_flags::Cloning));
      Add(Reason::BrokenPath, {});
      Add(Reason::OtherModule, ". Link that library statically, or give the "
                               "cold case a function of its own");
      Lines.emplace_back(
          "This is the most that cloning can give, and with exceptions it may "
          "give far less: clang 22 forgets the contexts of a call that it "
          "inlines where an exception would need cleaning up. Link with "
          "-Rpass=memprof-context-disambiguation to see what was cloned; "
          "-fno-exceptions, or noinline on the functions in between, keeps "
          "them");
      break;
    case Verdict::Indistinct:
      Result.Title = "cannot be told from what is not cold";
      Add(Reason::CutShort,
          Message(": run with MEMPROF_OPTIONS=malloc_context_size=255") +
              Remedy::RecordDeepStacks);
      Add(Reason::EndsEarly,
          ": run with "
          "MEMPROF_OPTIONS=malloc_context_size=255:fast_unwind_on_malloc=0");
      Add(Reason::Recursion, ". Give the cold case a call of its own");
      Add(Reason::SameFrames,
          formatStr(". Compile the code between them with {0}",
                    clang_flags::Debug));
      break;
    case Verdict::Malloc:
      Result.Title = "not from operator new";
      Lines.emplace_back("clang hints only operator new, and no flag changes "
                         "that: where the call is yours, allocate with new");
      break;
    case Verdict::NoDebugInfo:
      Result.Title = "no debug info";
      Add(Reason::Foreign,
          formatStr(". Only code that you build can get hints: compile it with "
                    "{0}, and profile again",
                    clang_flags::Debug));
      Add(Reason::TailCall,
          ". If it is yours, profile a build with -fno-optimize-sibling-calls; "
          "the system's C++ library can get no hints");
      Add(Reason::NoStartLines, formatStr(". Compile with {0}, and profile "
                                          "again",
                                          clang_flags::Debug));
      Add(Reason::MergedCall, ". Profile a build at a lower -O level, or with "
                              "-mllvm=-enable-tail-merge=false "
                              "-mllvm=-simplifycfg-sink-common=false");
      break;
    case Verdict::Stale:
      Result.Title = "lost to changes in the code";
      Add(Reason::Moved,
          formatStr(". Compile with {0}, which realigns most such calls, or "
                    "profile again",
                    clang_flags::Salvage));
      Add(Reason::CallGone, ". Profile again");
      Add(Reason::FunctionGone,
          HasRules ? ". Use the remapping rules below, or profile again"
                   : ". If it was renamed, write a remapping rule; if not, "
                     "profile again");
      break;
    case Verdict::NotCold:
    case Verdict::Hot:
      break;
    }
    return Result;
  }

private:
  const HintTable &Hints;
  const Thresholds &Limits;
  bool HasRules;
};
} // namespace

static std::string headlineOf(const Report &R, const HintTable &Hints) {
  const BytesByVerdict &Cold = Hints.Cold;
  uint64_t Bytes = R.kept()[Metric::Bytes];
  std::string Runs = R.runs() > 1 ? " in " + describeRuns(R) : "";
  if (!Cold.total())
    return formatStr("Nothing is cold, of {0}{1}", formatBytes(Bytes), Runs);
  uint64_t Unlikely = 0;
  for (auto [Cause, Part] : Hints.ColdByReason)
    if (Cause == Reason::BrokenPath || Cause == Reason::OtherModule)
      Unlikely = llvm::SaturatingAdd(Unlikely, Part);
  return formatStr(
      "{0} ({1}) of {2}{3} is cold, and {4} of that can get a hint{5}",
      formatBytes(Cold.total()), percentOf(Cold.total(), Bytes),
      formatBytes(Bytes), Runs, percentOf(Cold.hinted(), Cold.total()),
      Unlikely ? formatStr(", but LTO is unlikely to clone for {0} of that",
                           formatBytes(Unlikely))
               : "");
}

static void noteTarget(const HintTable &Hints, std::vector<Message> &Notes) {
  for (auto [UncheckedCause, Bytes] : Hints.ColdUnchecked)
    Notes.emplace_back(formatStr(
        "The target cannot tell whether some calls have changed, with {0} of "
        "the cold bytes, so they keep their verdicts: {1}",
        formatBytes(Bytes), describeUnchecked(UncheckedCause)));
  if (Hints.ColdUnchecked.empty() && !Hints.HasStaleCalls)
    Notes.emplace_back("The target has every call that the hints depend on");
}

HintAdvice adviseOnHints(const Report &R, const HintTable &Hints,
                         bool HasTarget, std::vector<std::string> Rules) {
  HintAdvice Advice{.Headline = headlineOf(R, Hints),
                    .Rules = std::move(Rules)};
  VerdictAdviser Words(R, Hints, !Advice.Rules.empty());
  for (size_t Index = 0; Index < VerdictCount; ++Index)
    if (auto Kind = static_cast<Verdict>(Index); Hints.Cold[Kind])
      Advice.Verdicts.push_back(Words.adviceFor(Kind));
  if (!Hints.Cold.total())
    Advice.WhyNoneIsCold = explainNothingCold(R);

  if (Hints.AssumesOperatorNew)
    Advice.Notes.emplace_back(
        "An indexed or YAML profile does not say which allocator was called, "
        "so operator new is assumed unless a target shows otherwise; a call of "
        "malloc, or into a library, in truth gets no hint");
  if (HasTarget)
    noteTarget(Hints, Advice.Notes);
  if (Hints.Cold.hinted()) {
    Advice.Notes.push_back(
        Message("A hint is lost where clang inlines more than in the profiled "
                "build, unless the callers' records list it too") +
        Remedy::ListUnderCallers);
    Advice.Notes.emplace_back(
        "A hint reaches the allocator only if the program defines or links "
        "operator new(size_t, __hot_cold_t), as TCMalloc does");
  }
  llvm::append_range(Advice.Notes, caveatsOf(R));
  return Advice;
}

} // namespace memprof::detail
