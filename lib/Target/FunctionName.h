// Functions as a user names them.
#pragma once

#include "Support/Error.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace memprof::detail {

/// A linkage name, or a GUID after "0x".
struct FunctionName {
  uint64_t Guid = 0;
  std::string Name; ///< Canonical; empty if only the GUID was given.

  static Expected<FunctionName> parse(StringRef Text);
};

/// One name to a line. Errors start with "FILE:LINE: ".
Expected<std::vector<FunctionName>> parseNameList(llvm::MemoryBufferRef File);

} // namespace memprof::detail
