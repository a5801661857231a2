#include "Analysis/Report/CallTree.h"
#include "Render/Export/Export.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

void exportFolded(const Report &R, llvm::raw_ostream &OS) {
  CallTree Tree(R);
  Table<NodeId, uint64_t> Values(Tree.Nodes.size());
  for (ContextId Id : Tree.Ends.ids())
    Values[Tree.Ends[Id]] = llvm::SaturatingAdd(
        Values[Tree.Ends[Id]], R.valueOf(Id, R.options().Measure));

  // The format has no escapes. Labels are printable, so only ';' is a danger.
  Table<LabelId, std::string> Names;
  for (LabelId Id : IdRange<LabelId>{R.labelCount()})
    std::ranges::replace(Names[Names.add(R.textOf(Id))], ';', ':');

  std::string Path;
  std::vector<size_t> LengthAt = {0};
  Tree.walk([&](NodeId Id, size_t Depth) {
    if (Id == CallTree::Root)
      return true;
    LengthAt.resize(Depth);
    Path.resize(LengthAt.back());
    Path.append(Depth > 1 ? ";" : "").append(Names[Tree.Nodes[Id].Label]);
    LengthAt.push_back(Path.size());
    if (Values[Id])
      OS << Path << ' ' << Values[Id] << '\n';
    return true;
  });
}

} // namespace memprof::detail
