// The formats that other tools, and browsers, read.
#pragma once

#include "Analysis/Report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace memprof::detail {

void exportJson(const Report &R, llvm::raw_ostream &OS);

/// A profile.proto message, in gzip.
void exportPprof(const Report &R, llvm::raw_ostream &OS, Diagnostics &Diag);

/// One "root;...;leaf VALUE" to a line, sorted.
void exportFolded(const Report &R, llvm::raw_ostream &OS);

} // namespace memprof::detail
