#include "Model/RecordCollector.h"

namespace memprof::detail {

StackId RecordCollector::internStack(ArrayRef<Frame> Frames) {
  std::vector<LocationId> Stack;
  for (size_t Begin = 0, End = 1; End <= Frames.size(); ++End)
    if (!Frames[End - 1].Inline || End == Frames.size()) {
      Stack.push_back(P.internChain(Frames.slice(Begin, End - Begin)));
      Begin = End;
    }
  return P.Stacks.intern(Stack);
}

void RecordCollector::beginRecord(FunctionId Function) {
  Owner = Function;
  ++RecordNumber;
  RecordsSeen.resize(P.Functions.size());
  Generation = RecordsSeen[Owner]++;
  P.RecordOwners.push_back(Owner);
}

void RecordCollector::addAllocSite(StackId Stack, const Mib &Stats,
                                   std::vector<uint64_t> Histogram) {
  auto NewContext = [&] {
    NextTwin.add(None<ContextId>);
    return P.Contexts.add(
        {.Stack = Stack, .Stats = Stats, .Histogram = std::move(Histogram)});
  };
  uint64_t Hash =
      hashWord((uint64_t{Generation} << 32) | indexOf(Stack), Stats.hash());
  for (uint64_t Cell : Histogram)
    Hash = hashWord(Cell, Hash);
  uint32_t Index =
      GroupIndex.findOrInsert(Hash, Groups.size(), [&](uint32_t I) {
        const Context &Known = P.Contexts[Groups[I].First];
        return Groups[I].Generation == Generation && Known.Stack == Stack &&
               Known.Stats == Stats && Known.Histogram == Histogram;
      });
  if (Index == Groups.size())
    Groups.push_back({NewContext(), Generation});

  Twins &Group = Groups[Index];
  bool FirstInRecord =
      std::exchange(Group.Record, RecordNumber) != RecordNumber;
  if (FirstInRecord || !Group.ListingsLeft) {
    if (!FirstInRecord && NextTwin[Group.Current] == None<ContextId>) {
      ContextId Twin = NewContext();
      NextTwin[Group.Current] = Twin;
    }
    Group.Current = FirstInRecord ? Group.First : NextTwin[Group.Current];
    Group.ListingsLeft = std::max<ptrdiff_t>(
        1, std::ranges::count(P.framesOf(P.Stacks[Stack].front()), Owner,
                              &Frame::Function));
  }
  --Group.ListingsLeft;
  P.AllocSites.push_back({Owner, Group.Current});
}

void RecordCollector::addCallSite(StackId Stack,
                                  std::vector<FunctionId> Callees) {
  P.CallSites.push_back({Owner, Stack, std::move(Callees)});
}

} // namespace memprof::detail
