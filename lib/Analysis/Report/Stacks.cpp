#include "Analysis/Report/Stacks.h"

#include "Analysis/Report/Units.h"

namespace memprof::detail {

std::string describeVerdict(const Report &R, ContextId Id) {
  const Mib &Stats = R.profile().Contexts[Id].Stats;
  if (!hasAll(Stats.fields(), ClassFields))
    return {};
  // Asking classify about each test alone keeps its rounding, which is clang's.
  const Thresholds &Limits = R.options().Limits;
  auto IsCold = [&](float Density, unsigned Lifetime) {
    return classify(Stats, {Density, Lifetime}) == AllocClass::Cold;
  };
  bool Sparse = IsCold(Limits.ColdDensity, 0);
  bool Old = IsCold(std::numeric_limits<float>::max(), Limits.ColdLifetime);
  AllocClass Class = R.classOf(Id);

  // Without formatStr, which is slow for a table of every context.
  std::string Text = nameOf(Class).str() + ": lifetime " +
                     formatLifetime(Stats.mean(Field::TotalLifetime)) +
                     (Old ? " is at least " : " is short of ") +
                     std::to_string(Limits.ColdLifetime) + " s, density " +
                     formatDensity(densityOf(Stats)) +
                     (Sparse ? " is below " : " is not below ") +
                     formatThreshold(Limits.ColdDensity);
  if (Limits.UseHotHints && !Sparse)
    Text += formatStr(" and is {0} {1}",
                      Class == AllocClass::Hot ? "above" : "not above",
                      Limits.HotDensity);
  return Text;
}

std::vector<StackLine> outlineStack(const Report &R, ContextId Id,
                                    size_t Depth) {
  llvm::SmallVector<FrameRef, 128> Frames;
  R.profile().forEachFrame(R.stackOf(Id),
                           [&](FrameRef At) { Frames.push_back(At); });
  FrameRef Site = R.siteOf(Id);
  auto IsNoise = [&](FrameRef At) {
    return Depth && At != Site && R.ownerOf(At) >= Owner::Standard;
  };
  std::vector<StackLine> Lines;
  ArrayRef<FrameRef> Rest = Frames;
  auto Pass = [&](size_t Count, bool IsLibrary) {
    if (IsLibrary && !Lines.empty() && Lines.back().IsLibrary)
      Lines.back().Passed += Count;
    else
      Lines.push_back({{}, Count, IsLibrary});
    Rest = Rest.drop_front(Count);
  };
  // However deep the libraries go, the site and some callers are shown.
  size_t Before = llvm::find(Frames, Site) - Frames.begin();
  while (!Rest.empty()) {
    size_t At = Frames.size() - Rest.size();
    if (Depth && Site && Lines.size() >= Depth / 3 && At + 1 < Before)
      Pass(Before - At, /*IsLibrary=*/true);
    else if (Depth && Lines.size() >= Depth && (!Site || At > Before) &&
             Rest.size() > 1)
      Pass(Rest.size(), /*IsLibrary=*/false);
    else if (size_t Run = Rest.take_while(IsNoise).size(); Run > 1)
      Pass(Run, /*IsLibrary=*/true);
    else
      Lines.push_back({Rest.consume_front()});
  }
  return Lines;
}

} // namespace memprof::detail
