// Lines, addresses, directories and build ids all change from build to build,
// so rows are first sorted into families by what does not: mostly the name of
// their function. Within a family they are paired by the best evidence there
// is.
#include "Analysis/Diff/Matching.h"

#include "llvm/Support/Path.h"

#include <map>

namespace memprof::detail {

namespace {
struct Candidate {
  const Row *Group = nullptr;
  uint64_t Position = 0; ///< Holds until the code around it is edited.
  uint32_t Column = 0;   ///< Holds until its own line is edited.
};

struct Family {
  std::vector<Candidate> Old;
  std::vector<Candidate> New;
};

using Evidence = std::array<uint64_t, 4>;
} // namespace

static uint64_t hashText(StringRef Text) { return llvm::xxh3_64bits(Text); }

/// A module's name without what changes when it is rebuilt or renamed.
static std::string familyOfModule(const Profile &P, ModuleId Id) {
  if (Id == None<ModuleId>)
    return UnknownName.str();
  const Module &M = P.Modules[Id];
  if (M.IsMain)
    return "[program]";
  return "[" + llvm::sys::path::filename(M.Path).split(".so").first.str() + "]";
}

static std::string familyOfFrame(const Report &R, FrameRef At) {
  if (At && R.profile().Locations[At.Place].From == Origin::Address)
    return familyOfModule(R.profile(), R.profile().Locations[At.Place].Module);
  return R.textOf(R.labelOf(At));
}

static std::string familyOf(const Report &R, GroupBy By, FrameRef At) {
  if (At && By == GroupBy::Module)
    return familyOfModule(R.profile(), R.profile().Locations[At.Place].Module);
  if (By == GroupBy::File)
    return llvm::sys::path::filename(titleOf(R, By, At).Name).str();
  return familyOfFrame(R, At);
}

static Candidate candidateOf(const Report &R, GroupBy By, const Row &Group) {
  if (!Group.At)
    return {&Group};
  if (By == GroupBy::File || By == GroupBy::Module)
    return {&Group, hashText(titleOf(R, By, Group.At).Name)};
  const Location &Place = R.profile().Locations[Group.At.Place];
  const Frame &F = R.frameAt(Group.At);
  if (Place.From == Origin::Address)
    return {&Group, Place.Address};
  return {&Group,
          Place.From == Origin::Gsym ? F.Line : maskLineOffset(F.LineOffset),
          F.Column};
}

/// Pairs, in order, the candidates for which \p Key is equal, and removes them.
static void pairBy(Family &Rows, std::vector<RowPair> &Pairs,
                   llvm::function_ref<Evidence(const Candidate &)> Key) {
  std::multimap<Evidence, Candidate *> Waiting;
  for (Candidate &Old : Rows.Old)
    Waiting.emplace(Key(Old), &Old);
  for (Candidate &New : Rows.New) {
    auto Found = Waiting.lower_bound(Key(New));
    if (Found == Waiting.end() || Found->first != Key(New))
      continue;
    Pairs.push_back({std::exchange(Found->second->Group, nullptr),
                     std::exchange(New.Group, nullptr)});
    Waiting.erase(Found);
  }
  for (std::vector<Candidate> *Side : {&Rows.Old, &Rows.New})
    std::erase_if(*Side, [](const Candidate &Each) { return !Each.Group; });
}

static void pairFamily(Family &Rows, std::vector<RowPair> &Pairs) {
  auto Place = [](const Candidate &C) {
    return Evidence{C.Position, C.Column};
  };
  auto Column = [](const Candidate &C) { return Evidence{C.Column}; };
  auto Amounts = [](const Candidate &C) {
    return Evidence{C.Group->Sum[Metric::Bytes], C.Group->Sum[Metric::Count]};
  };
  auto AmountsAnd = [&](uint64_t Position, const Candidate &C) {
    return Evidence{Amounts(C)[0], Amounts(C)[1], Position, C.Column};
  };
  auto Alike = [&](auto Key) {
    return std::ranges::equal(Rows.Old, Rows.New, {}, Key, Key);
  };
  for (std::vector<Candidate> *Side : {&Rows.Old, &Rows.New})
    std::ranges::sort(*Side, {}, [&](const Candidate &C) {
      return std::pair(Place(C), C.Group);
    });

  // Unless something moved, places are certain; otherwise amounts say more.
  if (Alike(Place)) {
    pairBy(Rows, Pairs,
           [&](const Candidate &C) { return AmountsAnd(C.Position, C); });
    pairBy(Rows, Pairs, Place);
  }
  pairBy(Rows, Pairs, [&](const Candidate &C) { return AmountsAnd(0, C); });
  pairBy(Rows, Pairs, Amounts);
  if (!Alike(Column))
    pairBy(Rows, Pairs, Place);
  pairBy(Rows, Pairs, Column);
  if (Rows.Old.size() == Rows.New.size())
    pairBy(Rows, Pairs, [](const Candidate &) { return Evidence{}; });

  for (const Candidate &Gone : Rows.Old)
    Pairs.push_back({Gone.Group, nullptr});
  for (const Candidate &Added : Rows.New)
    Pairs.push_back({nullptr, Added.Group});
}

/// Sums the contexts by their function names, and notes each row's key.
static std::vector<Row> groupByNames(const Report &R, KeyTable<> &Keys) {
  // A polynomial hash can be taken a location at a time, and still comes out
  // the same however the frames were inlined.
  struct Term {
    uint64_t Factor = 1;
    uint64_t Sum = 0;
  };
  constexpr uint64_t Base = 0x9e3779b97f4a7c15;
  const Profile &P = R.profile();
  Table<LocationId, Term> Terms(P.Locations.size());
  P.forEachFrame(R.usedLocations(), [&](FrameRef At) {
    if (Term &T = Terms[At.Place]; R.ownerOf(At) < Owner::Unnamed)
      T = {T.Factor * Base, T.Sum * Base + hashText(familyOfFrame(R, At))};
  });

  std::vector<Row> Rows;
  for (ContextId Id : P.Contexts.ids()) {
    uint64_t Hash = 0;
    for (LocationId Place : R.stackOf(Id))
      Hash = Hash * Terms[Place].Factor + Terms[Place].Sum;
    size_t Index = Keys.intern(Hash);
    if (Index == Rows.size())
      Rows.push_back({R.siteOf(Id)});
    Rows[Index].Sum.add(R.figuresOf(Id));
    Rows[Index].Members.push_back(Id);
  }
  return Rows;
}

RowMatching::RowMatching(const Report &Old, const Report &New, GroupBy By) {
  if (By == GroupBy::Context) {
    KeyTable<> OldKeys;
    KeyTable<> NewKeys;
    OldRows = groupByNames(Old, OldKeys);
    NewRows = groupByNames(New, NewKeys);
    for (auto [Key, Group] : llvm::zip(OldKeys, OldRows))
      Pairs.push_back({&Group, NewKeys.contains(Key)
                                   ? &NewRows[NewKeys.find(Key)]
                                   : nullptr});
    for (auto [Key, Group] : llvm::zip(NewKeys, NewRows))
      if (!OldKeys.contains(Key))
        Pairs.push_back({nullptr, &Group});
    return;
  }

  OldRows = groupRows(Old, By);
  NewRows = groupRows(New, By);
  std::map<std::string, Family> Families;
  for (const Row &Group : OldRows)
    Families[familyOf(Old, By, Group.At)].Old.push_back(
        candidateOf(Old, By, Group));
  for (const Row &Group : NewRows)
    Families[familyOf(New, By, Group.At)].New.push_back(
        candidateOf(New, By, Group));
  for (auto &[Name, Rows] : Families)
    pairFamily(Rows, Pairs);
}

} // namespace memprof::detail
