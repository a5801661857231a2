// Records the files that a command reads, so that it does not write over them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace memprof::detail {

/// Starts recording. Only the tool calls this, so a program that embeds the
/// library keeps no record.
void startInputLog();

/// Records a file that was opened without readFile, which records its own.
void noteInput(llvm::StringRef Path);

/// Cancels one readFile or noteInput, for a file that turned out to be no
/// input.
void forgetInput(llvm::StringRef Path);

/// The name of the input that is the same regular file as the output \p Path.
std::optional<std::string> inputAt(llvm::StringRef Path);

} // namespace memprof::detail
