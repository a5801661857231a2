// Telling the profiler's own code, and start-up code, from the program's.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace memprof::detail {

enum class Role : uint8_t {
  Program,
  Profiler,
  OperatorNew, ///< The profiler's, unless the program replaces it.
  EntryPoint,  ///< Where a process or thread begins.
};

Role roleOf(llvm::StringRef Function);
/// Also knows the profiler by its source files.
Role roleOf(llvm::StringRef Function, llvm::StringRef File);

/// Whether \p Size is that of the pool that libstdc++ allocates for exceptions
/// as it is loaded, before and since GCC 13. No program code ever called that.
constexpr bool isExceptionPoolSize(uint64_t Size) {
  return Size == 72704 || Size == 73728;
}

bool isRuntimeFile(llvm::StringRef Path);

/// Whether \p Path holds the runtime's allocation functions, whose frames clang
/// does not expect in a stack.
bool isAllocatorFile(llvm::StringRef Path);

} // namespace memprof::detail
