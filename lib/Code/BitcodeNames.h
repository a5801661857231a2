// The functions in an object file built with -flto, which holds LLVM bitcode.
#pragma once

#include "Support/Error.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace memprof::detail {

inline bool isBitcode(StringRef Bytes) {
  return Bytes.starts_with("BC\xC0\xDE");
}

/// The canonical names of the functions defined or inlined in \p File.
Expected<std::vector<std::string>>
bitcodeFunctionNames(llvm::MemoryBufferRef File);

} // namespace memprof::detail
