// Names the PCs of raw dumps, for the comments in their text.
#pragma once

#include "Formats/Raw/RawReader.h"
#include "Formats/Yaml/YamlPrinter.h"
#include "Symbolize/ModuleSymbols.h"

namespace memprof::detail {

/// Returns a description of each PC that has a name, for each of \p Dumps. A
/// dump that matches no binary gets a warning and no names.
Expected<std::vector<PcComments>> namePcs(ArrayRef<RawDump> Dumps,
                                          Binaries &Bins, Diagnostics &Diag);

} // namespace memprof::detail
