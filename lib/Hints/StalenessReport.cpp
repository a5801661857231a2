#include "Hints/StalenessReport.h"

#include "Hints/Staleness.h"
#include "Model/CompilerFlags.h"
#include "Model/Names/DisplayName.h"
#include "Support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

static constexpr size_t MostLines = 10;
static constexpr size_t LongestName = 100;

StalenessReport checkStaleness(const Profile &P, const Thresholds &Limits,
                               const Build *Target,
                               const TailCalledNew &Indirect) {
  MatchedFrames View(P);
  StalenessReport Result{judgeContexts(View, Limits, Indirect)};
  if (Target) {
    Result.Mends = suggestRules(View, *Target);
    checkAgainst(*Target, Result.Mends.Replaced, View, Result.Decisions);
  }
  return Result;
}

namespace {
struct Amount {
  uint64_t Bytes = 0;
  uint64_t ColdBytes = 0;
  uint64_t Contexts = 0;

  void add(const Mib &Stats, bool IsCold) {
    Bytes = llvm::SaturatingAdd(Bytes, Stats[Field::TotalSize]);
    if (IsCold)
      ColdBytes = llvm::SaturatingAdd(ColdBytes, Stats[Field::TotalSize]);
    ++Contexts;
  }
  std::string shareOf(const Amount &All) const {
    return formatStr("{0}, {1} of the profiled bytes",
                     countOf(Contexts, "context"),
                     percentOf(Bytes, All.Bytes)) +
           (All.ColdBytes ? formatStr(", {0} of the cold ones",
                                      percentOf(ColdBytes, All.ColdBytes))
                          : "");
  }
};
using Losses = std::map<std::pair<FunctionId, Reason>, Amount>;
} // namespace

static std::string listLosses(const Profile &P, const Losses &ByFunction) {
  std::vector<const Losses::value_type *> Largest;
  for (const auto &Loss : ByFunction)
    if (Loss.second.Bytes)
      Largest.push_back(&Loss);
  std::ranges::sort(Largest, {}, [&](const Losses::value_type *Loss) {
    return std::tuple(~Loss->second.ColdBytes, ~Loss->second.Bytes,
                      P.Functions[Loss->first.first].Guid, Loss->first.second);
  });
  std::string Text = Largest.empty() ? "" : "\nlargest losses:";
  for (const auto *Loss : ArrayRef(Largest).take_front(MostLines)) {
    std::string Name = nameFunction(P.Functions[Loss->first.first]).Short;
    if (Name.size() > LongestName)
      Name = "..." + printable(StringRef(Name).take_back(LongestName));
    Text += formatStr("\n  {0}: {1}; {2}", Name,
                      countOf(Loss->second.Bytes, "byte"),
                      meaningOf(Verdict::Stale, Loss->first.second));
  }
  return Text;
}

Message describeStaleness(const Profile &P, const Retargeting &Names,
                          const Thresholds &Limits, const Build &Target) {
  StalenessReport Judged = checkStaleness(P, Limits, &Target);
  Amount All;
  Amount Stale;
  std::map<Unchecked, Amount> Doubts;
  Losses ByFunction;
  bool Moved = false;
  for (ContextId Id : P.Contexts.ids()) {
    const Mib &Stats = P.Contexts[Id].Stats;
    const HintDecision &Decision = Judged.Decisions[Id];
    bool IsCold = classify(Stats, Limits) == AllocClass::Cold;
    All.add(Stats, IsCold);
    if (Decision.Doubt != Unchecked::No)
      Doubts[Decision.Doubt].add(Stats, IsCold);
    if (Decision.Is != Verdict::Stale)
      continue;
    Stale.add(Stats, IsCold);
    ByFunction[{P.frameAt(Decision.At).Function, Decision.Why}].add(Stats,
                                                                    IsCold);
    Moved |= Decision.Why == Reason::Moved;
  }

  Message Text;
  constexpr std::array Verbs = {"matched", "renamed", "lost"};
  for (size_t Each = 0; Each < Verbs.size(); ++Each)
    Text += formatStr("\n{0}: {1}, {2} of the profiled bytes", Verbs[Each],
                      countOf(Names.Functions[Each], "function"),
                      percentOf(Names.Bytes[Each], All.Bytes));
  Text += "\nstale: " + Stale.shareOf(All);
  for (const auto &[Why, Sum] : Doubts)
    Text +=
        formatStr("\nunchecked: {0}; {1}", Sum.shareOf(All), meaningOf(Why));
  Text += listLosses(P, ByFunction);
  if (Moved)
    Text += formatStr("\nclang realigns moved calls when given {0}",
                      clang_flags::Salvage);
  if (Judged.Mends.Rules.empty())
    return Text;
  Text += Message("\nsome functions have evident successors") +
          Remedy::GiveRemappingFile + ":";
  for (const std::string &Rule :
       ArrayRef(Judged.Mends.Rules).take_front(MostLines))
    Text += "\n  " + Rule;
  if (Judged.Mends.Rules.size() > MostLines)
    Text += formatStr("\n  # and {0} more, which 'hints' lists",
                      Judged.Mends.Rules.size() - MostLines);
  return Text;
}

} // namespace memprof::detail
