#include "Analysis/Hints/ArrivalTable.h"

#include "llvm/Support/MathExtras.h"

#include <map>

namespace memprof::detail {

ArrivalTable tabulateArrival(const Report &R,
                             const Table<StackId, HintDecision> &Decisions,
                             const ArrivedHints &Hints) {
  auto Add = [](uint64_t &Sum, uint64_t More) {
    Sum = llvm::SaturatingAdd(Sum, More);
  };
  ArrivalTable Result;
  std::map<std::tuple<LabelId, std::string, Verdict, std::optional<uint8_t>>,
           LostHints>
      BySite;
  for (ContextId Id : R.profile().Contexts.ids()) {
    StackId Stack = R.profile().Contexts[Id].Stack;
    uint64_t Cold = R.valueOf(Id, Metric::ColdBytes);
    if (Hints[Stack] == ColdHint) {
      Add(Result.ArrivedBytes, Cold);
      if (R.classOf(Id) != AllocClass::Cold)
        Add(Result.WronglyColdBytes, R.valueOf(Id, Metric::Bytes));
      continue;
    }
    Verdict Kind = Decisions[Stack].Kind;
    if (!Cold || (Kind != Verdict::Cold && Kind != Verdict::Cloning))
      continue;
    FrameRef Site = R.siteOf(Id);
    LostHints &Row =
        BySite
            .try_emplace(
                {R.labelOf(Site), R.sourceOf(Site), Kind, Hints[Stack]},
                LostHints{Site, Kind, Hints[Stack], 0, Id})
            .first->second;
    Add(Row.Bytes, Cold);
    Add(Result.LostBytes, Cold);
    if (Cold > R.valueOf(Row.Largest, Metric::ColdBytes))
      Row.Largest = Id;
  }
  for (const auto &[Key, Row] : BySite)
    Result.Lost.push_back(Row);
  std::ranges::stable_sort(Result.Lost, std::greater(), &LostHints::Bytes);
  return Result;
}

} // namespace memprof::detail
