// PGO counters, which travel beside a profile. LLVM reads, sums and writes
// them.
#pragma once

#include "Support/Diagnostics.h"
#include "Support/Error.h"

#include <memory>

namespace llvm {
class InstrProfCorrelator;
class InstrProfWriter;
} // namespace llvm

namespace memprof::detail {

struct CounterOptions {
  /// Leave out the functions that never ran.
  bool Sparse = false;
  bool KeepVTableSymbols = false;
  /// Write container 11, which has no vtable names.
  bool PreviousContainer = false;
  uint64_t MostTraces = 100;
  uint64_t LongestTrace = 10000;
  /// Regular expressions: keep only the functions that match one, if there are
  /// any, and none that matches the other.
  std::vector<std::string> Keep;
  std::string Drop;
  /// For raw counters that were written without their names: the file whose
  /// debug info, or whose sections, have them.
  std::string DebugInfoFile;
  std::string BinaryFile;
};

class CounterSum {
public:
  /// One file's counters, read whole and not added yet.
  struct File;
  using FilePtr = std::shared_ptr<File>;

  static Expected<std::unique_ptr<CounterSum>>
  create(const CounterOptions &Options);
  ~CounterSum();

  /// \p Bytes are raw, indexed or text. Any thread may call this.
  Expected<FilePtr> read(StringRef Name, StringRef Bytes,
                         Diagnostics &Diag) const;
  /// Adds nothing if it fails.
  Error add(File &Counters, uint64_t Weight, Diagnostics &Diag);
  /// \p NewName gives the empty string for a function that keeps its name.
  void rename(llvm::function_ref<StringRef(StringRef)> NewName,
              Diagnostics &Diag);

  /// An indexed file without a MemProf section; empty if nothing was added.
  Expected<std::string> write();

private:
  explicit CounterSum(CounterOptions Options);
  void filter();
  bool hasClang22Hashes();

  CounterOptions Options;
  std::unique_ptr<llvm::InstrProfCorrelator> Correlator;
  std::unique_ptr<llvm::InstrProfWriter> Writer;
  bool IsEmpty = true;
};

} // namespace memprof::detail
