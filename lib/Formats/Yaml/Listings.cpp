#include "Formats/Yaml/Listings.h"

#include "Support/Error.h"
#include "Support/Text.h"

#include <map>
#include <set>

namespace memprof::detail {

namespace {
/// Which records list which contexts.
struct Listings {
  explicit Listings(const Profile &P);

  bool has(FunctionId Func, ContextId Id) const {
    return Pairs.contains(pairOf(Func, Id));
  }
  template <typename Id> static uint64_t pairOf(FunctionId Func, Id Item) {
    return (uint64_t{indexOf(Func)} << 32) | indexOf(Item);
  }

  Table<FunctionId, bool> HasRecord;
  KeyTable<> Pairs;
};
} // namespace

Listings::Listings(const Profile &P) : HasRecord(P.Functions.size()) {
  for (FunctionId Func : P.RecordFunctions)
    HasRecord[Func] = true;
  for (const AllocSite &Site : P.AllocSites)
    Pairs.intern(pairOf(Site.Function, Site.Context));
}

static ArrayRef<Frame> firstChain(const Profile &P, ContextId Id) {
  return P.framesOf(P.stackOf(P.Contexts[Id]).front());
}

static std::string nameOf(const Function &F) {
  return F.Name.empty() ? formatStr("{0:x}", F.Guid) : printable(F.Name);
}

void warnOfDisagreement(const Profile &P, Diagnostics &Diag) {
  Listings Listed(P);
  // An edit changes a listing's figures or its frames, so look for a listing
  // with the same stack, or the same figures, in a record that lacks this one.
  std::map<std::pair<FunctionId, StackId>, ContextId> ByStack;
  std::map<std::pair<FunctionId, uint64_t>, ContextId> ByStats;
  std::vector<AllocSite> Lonely;
  for (const AllocSite &Site : P.AllocSites)
    if (llvm::any_of(firstChain(P, Site.Context), [&](const Frame &F) {
          return Listed.HasRecord[F.Function] &&
                 !Listed.has(F.Function, Site.Context);
        }))
      Lonely.push_back(Site);
  if (Lonely.empty())
    return;
  for (const AllocSite &Site : P.AllocSites)
    ByStack[{Site.Function, P.Contexts[Site.Context].Stack}] = Site.Context;
  for (const AllocSite &Site : Lonely)
    ByStats[{Site.Function, P.Contexts[Site.Context].Stats.hash()}] =
        Site.Context;

  std::set<std::pair<FunctionId, FunctionId>> Funcs;
  for (const AllocSite &Site : Lonely) {
    const Context &C = P.Contexts[Site.Context];
    for (const Frame &F : firstChain(P, Site.Context)) {
      if (Listed.has(F.Function, Site.Context))
        continue;
      auto Twin = ByStats.find({F.Function, C.Stats.hash()});
      if (ByStack.contains({F.Function, C.Stack}) ||
          (Twin != ByStats.end() && !Listed.has(Site.Function, Twin->second) &&
           std::ranges::count(firstChain(P, Twin->second), Site.Function,
                              &Frame::Function)))
        Funcs.insert(std::minmax(Site.Function, F.Function));
    }
  }
  std::vector<std::string> Pairs;
  Pairs.reserve(Funcs.size());
  for (auto [One, Other] : Funcs)
    Pairs.push_back(nameOf(P.Functions[One]) + " with " +
                    nameOf(P.Functions[Other]));
  if (!Pairs.empty())
    Diag.warning("the listings of a context disagree, so it may count twice; "
                 "make it the same under each function of its inline chain "
                 "(compare " +
                 listOf(Pairs) + ")");
}

MissingCalls findMissingCalls(const Profile &P) {
  Listings Listed(P);
  KeyTable<> Calls;
  for (const CallSite &Site : P.CallSites)
    Calls.intern(Listings::pairOf(Site.Function, P.Stacks[Site.Stack].front()));

  MissingCalls Missing;
  std::set<FunctionId> Absent;
  bool Chosen = P.RecordFunctions.size() == 1;
  Table<LocationId, bool> Checked(P.Locations.size());
  auto Check = [&](LocationId Place, ArrayRef<Frame> Callers) {
    for (const Frame &F : Callers)
      if (!Listed.HasRecord[F.Function])
        Absent.insert(F.Function);
      else if (!Calls.contains(Listings::pairOf(F.Function, Place)))
        ++Missing.InRecords;
  };
  for (const Context &C : P.Contexts) {
    ArrayRef<LocationId> Stack = P.stackOf(C);
    // Records with alloc sites are printed first, and NumMibInfo reveals a cut
    // among them. So if one is missing here, assume that the records were
    // selected on purpose.
    for (const Frame &F : P.framesOf(Stack.front()))
      Chosen |= !Listed.HasRecord[F.Function];
    for (const LocationId &Place : Stack)
      if (!Checked[Place]) {
        // The allocation itself is no call site.
        bool IsLeaf = &Place == Stack.begin();
        Checked[Place] = !IsLeaf;
        Check(Place, P.framesOf(Place).drop_front(IsLeaf));
      }
  }
  Missing.Records = Chosen ? 0 : Absent.size();
  return Missing;
}

} // namespace memprof::detail
