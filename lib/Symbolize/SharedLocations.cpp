#include "Symbolize/SharedLocations.h"

#include "llvm/ADT/Hashing.h"

#include <algorithm>
#include <tuple>

namespace memprof::detail {

/// Equal strings have one address.
static auto keyOf(const AnswerFrame &F) {
  return std::tuple(F.Function.data(), F.File.data(), F.Line, F.Column,
                    F.FunctionLine);
}

static uint64_t hashOf(const Finding &F) {
  llvm::hash_code Hash(0);
  for (const AnswerFrame &Each : F.Frames)
    Hash = llvm::hash_combine(Hash, keyOf(Each));
  return Hash;
}

static bool isAlike(const Finding &A, const Finding &B) {
  return std::tie(A.Reason, A.FrameRole, A.From) ==
             std::tie(B.Reason, B.FrameRole, B.From) &&
         std::ranges::equal(A.Frames, B.Frames, {}, keyOf, keyOf);
}

void SharedLocations::apply(Profile &P, const Findings &Found) {
  size_t Earlier = Entries.size();
  Table<ModuleId, const Module *> Homes;
  std::map<const Module *, ModuleId> Ids;
  for (ModuleId Id : P.Modules.ids()) {
    const Module &M = P.Modules[Id];
    Homes.add(&Modules.try_emplace(M.Key, M).first->second);
    Ids[Homes[Id]] = Id;
  }

  // The old locations stay, since each module's statistics count them.
  Table<LocationId, LocationId> Shared;
  for (LocationId Id : Found.Locations.ids()) {
    Shared.add(Id);
    const Finding &What = Found.Locations[Id];
    if (What.Frames.empty())
      continue;
    const Module *Home = Homes[P.Locations[Id].Module];
    auto Next = static_cast<EntryId>(Entries.size());
    EntryId Known = Index.findOrInsert(hashOf(What), Next, [&](EntryId Other) {
      const Entry &E = Entries[Other];
      return isAlike(E.What, What) && E.Home->IsMain == Home->IsMain &&
             E.Home->IsSystem == Home->IsSystem;
    });
    if (Known == Next)
      Entries.add({What, Home, P.Locations[Id].Address});
    const Entry &First = Entries[Known];
    if (indexOf(Known) >= Earlier)
      continue;
    auto [It, IsNew] = Ids.try_emplace(First.Home);
    if (IsNew)
      It->second = P.Modules.add(*First.Home);
    Shared[Id] =
        P.Locations.add({.Module = It->second, .Address = First.Address});
  }
  if (P.Locations.size() > Shared.size())
    for (StackId Id : P.Stacks.ids())
      for (LocationId &Place : P.Stacks.edit(Id))
        Place = Shared[Place];
}

} // namespace memprof::detail
