// Errors that carry a finished sentence for the user.
#pragma once

#include "Support/Message.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace memprof::detail {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

/// llvm::formatv, as a string.
template <typename... Ts>
std::string formatStr(const char *Text, Ts &&...Values) {
  return llvm::formatv(Text, std::forward<Ts>(Values)...).str();
}

/// An error that keeps the remedies of \p Cause.
Error failWith(Message Cause);

template <typename... Ts> Error fail(const char *Text, Ts &&...Values) {
  return failWith(formatStr(Text, std::forward<Ts>(Values)...));
}

template <typename... Ts>
Error fail(Remedy Fix, const char *Text, Ts &&...Values) {
  return failWith(Message(formatStr(Text, std::forward<Ts>(Values)...)) + Fix);
}

/// Consumes \p Cause; empty for a success. llvm::toString would lose remedies.
Message messageOf(Error Cause);

/// Puts "Path: " before the message of a failure.
Error inFile(StringRef Path, Error Cause);
Error inFile(StringRef Path, std::error_code Cause);

} // namespace memprof::detail
