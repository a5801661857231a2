// The layouts of types with their accesses, for programs.
#pragma once

#include "Analysis/Fields/FieldReport.h"

namespace memprof::detail {

/// Lists at most \p MostTypes; 0 for all.
void writeFieldsJson(const FieldReport &Found, size_t MostTypes, Adviser Advise,
                     llvm::raw_ostream &OS);

} // namespace memprof::detail
