// LLVM's per-function records, as a view of the model.
#pragma once

#include "Model/Classify.h"
#include "Model/StackOrder.h"

namespace memprof::detail {

struct Record {
  struct Call {
    ArrayRef<LocationId> Stack;
    std::vector<FunctionId> Callees;
    uint32_t Rank = 0; ///< The index in RecordView::Stacks.
  };
  FunctionId Function{};
  std::vector<ContextId> AllocSites;
  std::vector<Call> CallSites;
};

enum class RecordOrder : uint8_t {
  /// llvm-profdata's order, with its repeats.
  AsFound,
  /// Without repeats, in an order that depends on the content alone.
  ByGuid,
  ByName,
};

/// Points into its profile, which must not change meanwhile.
struct RecordView {
  RecordView(const Profile &P, RecordOrder Order, unsigned Threads);

  std::vector<Record> Records;
  ChainOrder Chains;
  /// The distinct stacks, sorted from the root.
  std::vector<ArrayRef<LocationId>> Stacks;
  /// The index in Stacks of each context's stack.
  Table<ContextId, uint32_t> Rank;
};

/// The counts in the head of a dump and of an indexed version 4.
struct ContextSummary {
  uint64_t Contexts = 0;
  uint64_t Cold = 0;
  uint64_t Hot = 0;
  uint64_t MaxColdSize = 0;
  uint64_t MaxWarmSize = 0;
  uint64_t MaxHotSize = 0;
};

ContextSummary summarize(const Profile &P, const RecordView &View,
                         const Thresholds &Limits);

/// Which functions have a record.
Table<FunctionId, bool> findFunctionsWithRecords(const Profile &P);

/// Keeps only the records of \p Wanted functions, and the contexts in them.
void keepRecords(Profile &P, const Table<FunctionId, bool> &Wanted);

} // namespace memprof::detail
