// Reads ld.so.cache, the index of libraries that ldconfig writes.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace memprof::detail {

struct CachedLibrary {
  /// The soname. The file's own name may differ, as in a glibc-hwcaps
  /// directory, where ldconfig makes no links.
  llvm::StringRef Name;
  llvm::StringRef Path;
  /// The glibc-hwcaps subdirectory that it lies in, or the empty string.
  llvm::StringRef Level;
};

/// Returns the entries of a cache in any of ldconfig's formats. Those of one
/// name are in the loader's order of preference. The strings point into
/// \p Bytes. A cache that is cut short has no entries, as for the loader.
std::vector<CachedLibrary> readLoaderCache(llvm::StringRef Bytes);

} // namespace memprof::detail
