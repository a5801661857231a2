// The parts of the page's data. Page/data.js describes their JSON.
#pragma once

#include "Analysis/Report/Rows.h"
#include "Analysis/Report/SharedStacks.h"
#include "Render/Html/HtmlExport.h"

#include "llvm/Support/JSON.h"

namespace memprof::detail {

namespace json = llvm::json;

/// \p Text, with U+FFFD for what is not UTF-8.
inline json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

/// Whether every side has these fields.
inline bool allHave(ArrayRef<PageSide> Sides, FieldSet Wanted) {
  return llvm::all_of(Sides,
                      [&](const PageSide &Side) { return Side.R.has(Wanted); });
}

/// A row of the page: its contexts on each side. A side may lack it.
using PageRow = std::array<std::vector<ContextId>, 2>;

/// In the order of their bits in the table of contexts.
inline constexpr std::array PagePresets = {Preset::Cold, Preset::NeverAccessed,
                                           Preset::ShortLived, Preset::Tiny};

/// Writes "tables", and the "marks" and "verdicts" that they refer to.
void writeContexts(json::OStream &J, ArrayRef<PageSide> Sides,
                   ArrayRef<PageRow> Sites, ArrayRef<PageRow> Twins,
                   SharedStacks &Shared, Binaries &Bins);

/// Writes "sites", with their source and types.
Error writeSites(json::OStream &J, ArrayRef<PageSide> Sides,
                 ArrayRef<PageRow> Sites, SharedStacks &Shared, Binaries &Bins,
                 const PageOptions &Options, Diagnostics &Diag);

/// Writes "scope", which says what the page is of, and top's "notes".
void writeNotes(json::OStream &J, ArrayRef<PageSide> Sides, Adviser Advise);

} // namespace memprof::detail
