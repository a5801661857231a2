// The contexts as a tree of function names, for flame graphs.
#pragma once

#include "Analysis/Report/Report.h"

namespace memprof::detail {

enum class NodeId : uint32_t {};

struct CallTree {
  explicit CallTree(const Report &R);

  /// Calls \p Visit on each node with its depth: a parent before its children,
  /// and those by name. The children are skipped if it returns false.
  void walk(llvm::function_ref<bool(NodeId, size_t)> Visit) const;

  struct Node {
    NodeId Parent = None<NodeId>;
    LabelId Label = None<LabelId>;
  };
  /// The root has no label, and its depth is 0.
  static constexpr NodeId Root{};

  Table<NodeId, Node> Nodes;     ///< A parent comes before its children.
  Table<ContextId, NodeId> Ends; ///< The node of each context's leaf.
};

} // namespace memprof::detail
