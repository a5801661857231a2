// Errors that carry a finished sentence for the user.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace memprof {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// llvm::formatv, as a string.
template <typename... Ts>
std::string formatStr(const char *Text, Ts &&...Values) {
  return llvm::formatv(Text, std::forward<Ts>(Values)...).str();
}

template <typename... Ts> Error fail(const char *Text, Ts &&...Values) {
  return llvm::createStringError(formatStr(Text, std::forward<Ts>(Values)...));
}

/// Puts "Path: " before the message of a failure.
inline Error inFile(StringRef Path, Error Cause) {
  return fail("{0}: {1}", Path, llvm::toString(std::move(Cause)));
}

inline Error inFile(StringRef Path, std::error_code Cause) {
  return fail("{0}: {1}", Path, Cause.message());
}

} // namespace memprof
