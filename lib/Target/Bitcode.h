// The functions in an object file built with -flto, which holds LLVM bitcode.
#pragma once

#include "Target/Build.h"

namespace memprof::detail {

inline bool isBitcode(StringRef Bytes) {
  return Bytes.starts_with("BC\xC0\xDE");
}

/// The canonical names of the functions defined or inlined in \p File.
Expected<std::vector<std::string>>
bitcodeFunctionNames(llvm::MemoryBufferRef File);

/// Adds the functions of \p File and their calls. Returns false if it has code,
/// but no debug info by which clang could match the calls.
Expected<bool> readBitcodeCalls(llvm::MemoryBufferRef File, Build &Into);

} // namespace memprof::detail
