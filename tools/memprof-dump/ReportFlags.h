// The flags that top, diff and export share.
#pragma once

#include "Flags.h"

#include "Report/Rows.h"
#include "Report/Terminal.h"

namespace memprof {

/// What is measured, and which contexts count.
struct ReportFlags {
  ReportFlags();
  ReportOptions options() const;

  cl::opt<Metric> Measure;
  cl::list<std::string> Focus;
  cl::list<std::string> Ignore;
  cl::list<std::string> Skip;
  cl::opt<bool> FullNames;
  ThresholdFlags Classes;
};

/// How a table is made and printed.
struct TableFlags {
  TableFlags();
  /// Calls \p Print with the output, in the style that suits it.
  Error write(Console &Diag, llvm::function_ref<Error(Terminal &)> Print) const;

  cl::opt<GroupBy> By;
  cl::opt<unsigned> Rows;
  cl::alias RowsShort;
  cl::opt<unsigned> Stacks;
  cl::opt<unsigned> Depth;
  cl::opt<unsigned> Width;
  OutputFlag Output;
};

/// The sum of the inputs, in the full view.
Expected<Report> loadReport(const InputFlags &Profiles, const LoadFlags &Load,
                            const ReportOptions &Options, Console &Diag);

} // namespace memprof
