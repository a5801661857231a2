#include "Analysis/Report/CallTree.h"

#include <numeric>
#include <span>

namespace memprof::detail {

template <typename Id> static uint64_t edgeKey(NodeId From, Id To) {
  return uint64_t{indexOf(From)} << 32 | indexOf(To);
}

CallTree::CallTree(const Report &R) {
  const Profile &P = R.profile();
  KeyTable<NodeId> Edges;
  Edges.intern(edgeKey(None<NodeId>, None<LabelId>));
  Nodes.add({});
  auto ChildOf = [&](NodeId Parent, LabelId Label) {
    NodeId Child = Edges.intern(edgeKey(Parent, Label));
    if (indexOf(Child) == Nodes.size())
      Nodes.add({Parent, Label});
    return Child;
  };

  // An inline chain is followed frame by frame only once from each node.
  KeyTable<> Steps;
  std::vector<NodeId> StepEnds;
  for (ContextId Id : P.Contexts.ids()) {
    NodeId At = Root;
    for (LocationId Place : llvm::reverse(R.stackOf(Id))) {
      size_t Step = Steps.intern(edgeKey(At, Place));
      if (Step == StepEnds.size()) {
        for (const Frame &F : llvm::reverse(P.framesOf(Place)))
          At = ChildOf(At, R.labelOf(F.Function));
        StepEnds.push_back(At);
      }
      At = StepEnds[Step];
    }
    Ends.add(At == Root ? ChildOf(Root, R.labelOf(FrameRef())) : At);
  }
}

void CallTree::walk(llvm::function_ref<bool(NodeId, size_t)> Visit) const {
  // A counting sort by parent: node I's children start at Children[Start[I]].
  std::vector<uint32_t> Start(Nodes.size() + 1);
  for (const Node &Each : llvm::drop_begin(Nodes))
    ++Start[indexOf(Each.Parent)];
  std::partial_sum(Start.begin(), Start.end(), Start.begin());
  std::vector<NodeId> Children(Nodes.size());
  for (NodeId Id : Nodes.ids())
    if (Id != Root)
      Children[--Start[indexOf(Nodes[Id].Parent)]] = Id;

  std::vector<std::pair<NodeId, size_t>> Pending = {{Root, 0}};
  while (!Pending.empty()) {
    auto [Id, Depth] = Pending.back();
    Pending.pop_back();
    if (!Visit(Id, Depth))
      continue;
    auto Own = std::span(Children).subspan(
        Start[indexOf(Id)], Start[indexOf(Id) + 1] - Start[indexOf(Id)]);
    std::ranges::sort(Own, std::greater(),
                      [&](NodeId Child) { return Nodes[Child].Label; });
    for (NodeId Child : Own)
      Pending.emplace_back(Child, Depth + 1);
  }
}

} // namespace memprof::detail
