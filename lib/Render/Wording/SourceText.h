// What a reader is told about a source file that was looked for.
#pragma once

#include "Analysis/Lines/Sources.h"

namespace memprof::detail {

/// Says why the file's text is missing or may be wrong, without its path. The
/// message is empty if the file is verified.
Message describeState(const SourceFile &File);

} // namespace memprof::detail
