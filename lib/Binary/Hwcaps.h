// The subdirectories in which glibc's loader looks for a library that was built
// for particular processors. `ld.so --help` lists them.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace memprof::detail {

enum class HwcapsOf : uint8_t {
  ThisMachine, ///< Only what this processor and this glibc would search.
  AnyMachine,  ///< Also the rest, since a profile may come from elsewhere.
};

/// Returns those subdirectories of \p Directory that exist, and then the
/// directory itself, in the loader's order. For example:
///
///   lib/glibc-hwcaps/x86-64-v3  lib/glibc-hwcaps/x86-64-v2   since glibc 2.33
///   lib/tls/x86_64  lib/tls  lib/x86_64                      up to glibc 2.36
///   lib
std::vector<std::string> withHwcapsDirectories(const std::string &Directory,
                                               HwcapsOf Machine);

/// Whether this machine's loader takes libraries from the subdirectory \p Name.
bool supportsHwcap(llvm::StringRef Name);

} // namespace memprof::detail
