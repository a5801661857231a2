// A last line of defence around library code that trusts its input.
#pragma once

#include "Support/Error.h"

#include "llvm/Support/CrashRecoveryContext.h"

namespace memprof::detail {

/// Runs \p Read, and turns a fault in it into an error. LLVM's GSYM and bitcode
/// code trusts values from files in more places than could be checked
/// beforehand. Has effect only if the program has enabled crash recovery.
/// \p Name and \p Size are those of the file that it reads.
inline Error guardAgainstFaults(StringRef /*Name*/, uint64_t /*Size*/,
                                llvm::function_ref<Error()> Read) {
  std::optional<Error> Result;
  if (llvm::CrashRecoveryContext().RunSafely([&] { Result.emplace(Read()); }))
    return std::move(*Result);
  return fail("damaged: LLVM's reader faulted on it");
}

} // namespace memprof::detail
