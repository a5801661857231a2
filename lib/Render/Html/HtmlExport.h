// The report as a page for a browser.
#pragma once

#include "Analysis/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace memprof::detail {

/// A page that needs no other file.
void exportHtml(const Report &R, StringRef Title, llvm::raw_ostream &OS);

} // namespace memprof::detail
