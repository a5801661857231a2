#include "Transform/Retarget.h"

#include "Support/Text.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

using Renaming = Table<FunctionId, const FunctionName *>;

/// Rewrites records, frames and callees. A null entry changes nothing.
static void rename(Profile &P, const Renaming &NewNames) {
  Table<FunctionId, FunctionId> Map;
  for (FunctionId Id : NewNames.ids())
    Map.add(NewNames[Id]
                ? P.internFunction(NewNames[Id]->Guid, NewNames[Id]->Name)
                : Id);
  auto Apply = [&](FunctionId &Id) { Id = Map[Id]; };
  for (Frame &F : P.Frames)
    Apply(F.Function);
  std::ranges::for_each(P.RecordOwners, Apply);
  for (AllocSite &Site : P.AllocSites)
    Apply(Site.Owner);
  for (CallSite &Site : P.CallSites) {
    Apply(Site.Owner);
    std::ranges::for_each(Site.Callees, Apply);
  }
}

static Renaming exactRenaming(const Profile &P, const RenameRules &Rules) {
  Renaming NewNames(P.Functions.size());
  for (const auto &[Old, New] : Rules.exact())
    if (FunctionId Id = P.findFunction(Old); Id != None<FunctionId>)
      NewNames[Id] = &New;
  return NewNames;
}

void renameExactly(Profile &P, const RenameRules &Rules) {
  rename(P, exactRenaming(P, Rules));
}

namespace {
/// Ordered from best to worst.
enum Fate : uint8_t { Matched, Renamed, Lost };

class Retargeter {
public:
  Retargeter(const Profile &P, RenameRules &Rules,
             ArrayRef<FunctionName> Target)
      : NewNames(exactRenaming(P, Rules)), P(P), Rules(Rules),
        Fates(P.Functions.size(), Lost), InUse(P.Functions.size()) {
    for (const FunctionName &Name : Target)
      if (size_t Next = InTarget.size(); InTarget.intern(Name.Guid) == Next)
        if (RenameRules::Key Key = Rules.keyOf(Name.Name))
          Equivalents[Key].push_back(&Name);
    markUsed();
    for (FunctionId Id : P.Functions.ids())
      match(Id);
    for (const auto &[Guid, Claimants] : Claims)
      settle(Claimants);
  }

  void report(StringRef TargetPath, Diagnostics &Diag) const;

  Renaming NewNames;

private:
  /// The model also knows functions whose frames have all been left out.
  void markUsed() {
    for (StackId Stack : P.Stacks.ids())
      for (LocationId Place : P.Stacks[Stack])
        if (size_t Next = Places.size(); Places.intern(indexOf(Place)) == Next)
          for (const Frame &F : P.framesOf(Place))
            InUse[F.Function] = true;
    for (FunctionId Owner : P.RecordOwners)
      InUse[Owner] = true;
  }

  void match(FunctionId Id) {
    const Function &F = P.Functions[Id];
    if (NewNames[Id]) {
      Fates[Id] = InTarget.contains(NewNames[Id]->Guid) ? Renamed : Lost;
      return;
    }
    if (InTarget.contains(F.Guid)) {
      Fates[Id] = Matched;
      Claims[F.Guid].push_back(Id);
      return;
    }
    auto It = Equivalents.find(Rules.keyOf(F.Name));
    if (It == Equivalents.end())
      return;
    if (It->second.size() == 1) {
      Fates[Id] = Renamed;
      NewNames[Id] = It->second.front();
      Claims[NewNames[Id]->Guid].push_back(Id);
      return;
    }
    std::vector<std::string> Names;
    for (const FunctionName *Name : It->second)
      Names.push_back(Name->Name);
    Ambiguities.push_back(
        formatStr("{0} could be any of {1}", nameOf(Id), listOf(Names)));
  }

  /// Functions from different builds may be one function, and are summed. Two
  /// from the same binary are not, so at most an unchanged name has the right.
  void settle(ArrayRef<FunctionId> Claimants) {
    for (FunctionId Id : Claimants)
      for (FunctionId Rival : Claimants)
        if (NewNames[Id] && Rival != Id && InUse[Rival] &&
            P.Functions[Rival].Home == P.Functions[Id].Home) {
          Ambiguities.push_back(
              formatStr("{0} could be {1}, but so could {2}", nameOf(Id),
                        printable(NewNames[Id]->Name), nameOf(Rival)));
          NewNames[Id] = nullptr;
          Fates[Id] = Lost;
        }
  }

  std::string nameOf(FunctionId Id) const {
    const Function &F = P.Functions[Id];
    return F.Name.empty() ? formatStr("{0:x}", F.Guid) : printable(F.Name);
  }

  const Profile &P;
  RenameRules &Rules;
  Table<FunctionId, Fate> Fates;
  Table<FunctionId, bool> InUse;
  KeyTable<> Places;
  KeyTable<> InTarget;
  std::map<RenameRules::Key, std::vector<const FunctionName *>> Equivalents;
  std::map<uint64_t, std::vector<FunctionId>> Claims;
  std::vector<std::string> Ambiguities;
};
} // namespace

void Retargeter::report(StringRef TargetPath, Diagnostics &Diag) const {
  // clang finds an allocation by its inline chain, so a context fares as the
  // worst function in that chain.
  std::array<uint64_t, 3> Bytes{};
  Table<FunctionId, uint64_t> LostBytes(P.Functions.size());
  auto Add = [](uint64_t &Sum, uint64_t N) {
    Sum = llvm::SaturatingAdd(Sum, N);
  };
  for (const Context &C : P.Contexts) {
    FunctionId Worst =
        std::ranges::max(P.framesOf(P.stackOf(C).front()), {},
                         [&](const Frame &F) { return Fates[F.Function]; })
            .Function;
    Add(Bytes[Fates[Worst]], C.Stats[Field::TotalSize]);
    Add(LostBytes[Worst], C.Stats[Field::TotalSize]);
  }

  std::array<uint64_t, 3> Counts{};
  std::vector<FunctionId> Losses;
  for (FunctionId Id : P.Functions.ids()) {
    Counts[Fates[Id]] += InUse[Id];
    if (InUse[Id] && Fates[Id] == Lost)
      Losses.push_back(Id);
  }
  std::ranges::sort(Losses, {}, [&](FunctionId Id) {
    return std::pair(~LostBytes[Id], P.Functions[Id].Guid);
  });

  uint64_t Total = P.total(Field::TotalSize);
  std::string Text = formatStr("in the target {0}:", printable(TargetPath));
  constexpr std::array Verbs = {"matched", "renamed", "lost"};
  for (Fate Each : {Matched, Renamed, Lost})
    Text += formatStr("\n{0}: {1}, {2} of the profiled bytes", Verbs[Each],
                      countOf(Counts[Each], "function"),
                      percentOf(Bytes[Each], Total));
  if (!Losses.empty())
    Text += "\nlargest losses:";
  for (FunctionId Id : ArrayRef(Losses).take_front(10))
    Text +=
        formatStr("\n  {0}: {1}", nameOf(Id), countOf(LostBytes[Id], "byte"));
  Diag.note(Text);

  if (Ambiguities.empty())
    return;
  std::vector<std::string> Sorted = Ambiguities;
  std::ranges::sort(Sorted);
  Text =
      formatStr("left {0} ambiguous and not renamed; decide with an 'OLD NEW' "
                "rule:",
                countOf(Sorted.size(), "function"));
  for (const std::string &Line : ArrayRef(Sorted).take_front(20))
    Text += "\n" + Line;
  Diag.warning(Text);
}

void retarget(Profile &P, RenameRules &Rules, ArrayRef<FunctionName> Target,
              StringRef TargetPath, Diagnostics &Diag) {
  Retargeter Plan(P, Rules, Target);
  Plan.report(TargetPath, Diag);
  rename(P, Plan.NewNames);
}

} // namespace memprof::detail
