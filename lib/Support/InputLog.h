// The files that a command has read, so that it does not write over them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace memprof::detail {

/// Until this is called, nothing is noted.
void startInputLog();

/// readFile does this itself. It is for a file that is opened in another way.
void noteInput(llvm::StringRef Path);

/// Takes back one readFile or noteInput of a file that was only looked at.
void forgetInput(llvm::StringRef Path);

/// The name of the input that is the same regular file as the output \p Path.
std::optional<std::string> inputAt(llvm::StringRef Path);

} // namespace memprof::detail
