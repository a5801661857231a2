// Function names in which the compiler has numbered something.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memprof::detail {

/// Removes from a demangled name the numbers that compilers give to lambdas,
/// closures, unnamed types and generated functions. They change when another
/// one is added earlier in the source. "main::$_1::operator()()" becomes
/// "main::$_::operator()()".
std::string withoutCompilerNumbers(llvm::StringRef Name);

} // namespace memprof::detail
