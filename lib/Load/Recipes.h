// Paths in, profile out: the orders in which the jobs run the stages.
#pragma once

#include "Load/Edits.h"
#include "Load/Stages.h"
#include "Model/Records.h"

namespace memprof::detail {

struct LoadOptions {
  std::vector<Input> Inputs;
  FailureMode OnFailure = FailureMode::Any;
  /// Also look for binaries beside the inputs and in the current directory.
  bool SearchNearby = false;
  SymbolOptions Symbols;
  EditOptions Edit;
  /// Only the fields that clang reads will be asked for.
  bool HintFieldsOnly = false;
  /// In the full view, do not sum contexts that differ only in their addresses.
  bool KeepCallsApart = false;
  /// In a merge, also list each allocation and call in its caller's records.
  bool ListUnderCallers = false;
  /// Where the inputs' PGO counters are summed, if they are wanted.
  CounterSum *Counters = nullptr;
};

/// A profile for a writer, with the order that suits what was done to it.
struct Listing {
  CompilerProfile Content;
  RecordOrder Order;
};

/// One input as it is; several summed.
Expected<Listing> loadForShow(const LoadOptions &Options, Binaries &Bins,
                              Diagnostics &Diag);
/// Equal contexts summed, and sorted by name.
Expected<Listing> loadStable(const LoadOptions &Options, Binaries &Bins,
                             Diagnostics &Diag);
/// Line offsets masked, and equal contexts summed.
Expected<Listing> loadForMerge(const LoadOptions &Options, Binaries &Bins,
                               Diagnostics &Diag);
/// Every input's contexts as they are.
Expected<Listing> loadVerbatim(const LoadOptions &Options, Binaries &Bins,
                               Diagnostics &Diag);
/// As for a merge, and with the functions of indexed inputs named.
Expected<CompilerProfile> loadCompilerView(const LoadOptions &Options,
                                           Binaries &Bins, Diagnostics &Diag);

/// Every byte, with equal contexts summed.
Expected<SourceProfile> loadFullView(const LoadOptions &Options, Binaries &Bins,
                                     Diagnostics &Diag);

/// The ELF virtual addresses that raw \p Inputs have in \p Binary, ascending.
Expected<std::vector<uint64_t>> loadAddresses(ArrayRef<Input> Inputs,
                                              const ElfFile &Binary,
                                              Binaries &Bins,
                                              Diagnostics &Diag);

} // namespace memprof::detail
