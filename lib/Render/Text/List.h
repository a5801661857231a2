// Functions' source, with figures beside the lines.
#pragma once

#include "Analysis/Lines/Lines.h"
#include "Render/Text/Terminal.h"

namespace memprof::detail {

void printList(const Report &R, const LineListing &Listing, Terminal &Out);

} // namespace memprof::detail
