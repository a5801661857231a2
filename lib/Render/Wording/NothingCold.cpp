#include "Render/Wording/NothingCold.h"

#include "Model/ThresholdFlags.h"
#include "Render/Wording/Units.h"
#include "Support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

static constexpr size_t MostTrials = 3;

static std::string findCause(const Report &R) {
  const Profile &P = R.profile();
  const Thresholds &Limits = R.options().Limits;
  double Longest = 0;
  for (const Context &C : P.Contexts)
    Longest = std::max(Longest, C.Stats.mean(Field::TotalLifetime));
  double Needed = 1000.0 * Limits.ColdLifetime;
  if (Longest >= Needed && R.kept().Unmeasured)
    return "A running or killed process has no access counts for the blocks "
           "that it still holds, so they cannot be classed. Record it until "
           "it exits, or stop it with SIGTERM";
  if (Longest >= Needed)
    return formatStr("Whatever lives for {0} s or more is accessed at least "
                     "{1} times per byte and second, the threshold for cold",
                     Limits.ColdLifetime, formatDensity(Limits.ColdDensity));
  if (auto Run = static_cast<double>(P.Source.ShortestRun); Run < Needed)
    return formatStr("{0} lasted {1}, which is shorter than the {2} s that a "
                     "cold block must live. Run for longer, or lower the "
                     "threshold",
                     P.Source.Inputs > 1 ? "The shortest run" : "The run",
                     formatLifetime(Run), Limits.ColdLifetime);
  return formatStr(
      "The longest mean lifetime is {0}, which is shorter than the "
      "{1} s that a cold block must live. If the run was that "
      "short, run for longer; or lower the threshold",
      formatLifetime(Longest), Limits.ColdLifetime);
}

/// Returns lower thresholds to try, from the smallest change to the largest.
static std::vector<Thresholds> laxerThan(Thresholds Limits) {
  std::vector<Thresholds> Trials;
  for (float Factor : {1.0F, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F, 1e6F}) {
    Thresholds Trial = Limits;
    Trial.ColdDensity =
        std::max(Limits.ColdDensity, Thresholds().ColdDensity) * Factor;
    Trials.push_back(Trial);
    for (unsigned Seconds : {200, 100, 60, 30, 10, 5, 2, 1, 0})
      if (Seconds < Limits.ColdLifetime) {
        Trial.ColdLifetime = Seconds;
        Trials.push_back(Trial);
      }
  }
  return Trials;
}

std::vector<Message> explainNothingCold(const Report &R) {
  const Profile &P = R.profile();
  if (P.Contexts.empty())
    return {R.filteredOut().Contexts ? "The filters have left no context"
                                     : "The program allocated nothing"};
  if (R.kept().Cold)
    return {"The cold contexts have no bytes"};
  std::vector<Message> Lines = {findCause(R)};
  uint64_t Most = 0;
  for (const Thresholds &Trial : laxerThan(R.options().Limits)) {
    uint64_t Cold = 0;
    uint64_t ByNew = 0;
    for (ContextId Id : P.Contexts.ids()) {
      if (classify(P.Contexts[Id].Stats, Trial) != AllocClass::Cold)
        continue;
      uint64_t Bytes = R.valueOf(Id, Metric::Bytes);
      Cold = llvm::SaturatingAdd(Cold, Bytes);
      if (P.Contexts[Id].AllocatedBy != Allocator::Malloc)
        ByNew = llvm::SaturatingAdd(ByNew, Bytes);
    }
    // The C++ library's emergency pool alone is no reason to change anything.
    uint64_t Gain = R.kept().Malloc == R.kept().Contexts ? Cold : ByNew;
    if (Gain <= Most)
      continue;
    Most = Gain;
    Lines.emplace_back(formatStr(
        "{0} ({1}) would be cold{2} with{3}", formatBytes(Cold),
        percentOf(Cold, R.kept()[Metric::Bytes]),
        ByNew == Cold
            ? ""
            : formatStr(", {0} of it from operator new,", formatBytes(ByNew)),
        clang_flags::forThresholds(Trial, "--")));
    if (Lines.size() > MostTrials)
      break;
  }
  return Lines;
}

} // namespace memprof::detail
