// The flags of --format=html, for export and for diff.
#pragma once

#include "AssumeTypeFlag.h"
#include "ReportFlags.h"
#include "SourceFlags.h"

namespace memprof::detail {

struct HtmlFlags {
  HtmlFlags();

  /// Fails if one of these flags was given for another format.
  Error check(bool IsHtml) const;

  Error write(const Report &R, Binaries &Bins, Diagnostics &Diag,
              llvm::raw_ostream &OS) const;
  /// The paths are those of the two inputs, as the user gave them.
  Error writeDiff(const Report &Old, const Report &New, StringRef OldPath,
                  StringRef NewPath, Binaries &Bins, Diagnostics &Diag,
                  llvm::raw_ostream &OS) const;

  cl::opt<std::string> Title;
  cl::opt<bool> WithSource;
  SourceFlags Sources;
  AssumeTypeFlag Assume;
};

} // namespace memprof::detail
