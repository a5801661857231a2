// Telling the profiler's own code, and start-up code, from the program's.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace memprof::detail {

enum class Role : uint8_t {
  Program,
  Profiler,
  OperatorNew, ///< It is the profiler's, unless the program replaces it.
  EntryPoint,  ///< A process or thread begins here.
};

/// This recognizes only reserved names, which a program's own functions cannot
/// have. Any other name has Role::Program.
Role roleOf(llvm::StringRef Function);
/// This also recognizes the profiler and libc by their source files.
Role roleOf(llvm::StringRef Function, llvm::StringRef File);

/// Whether a process or thread begins in \p Function, given that it is in libc.
/// This includes names such as "clone", which a program may use too.
bool isEntryPointOfLibc(llvm::StringRef Function);

bool isDynamicLoader(llvm::StringRef FileName);

/// Whether \p FileName is that of the dynamic loader, or of a runtime library
/// of C, C++, Rust or D.
bool isRuntimeLibrary(llvm::StringRef FileName);

/// Whether \p Size is that of the pool that libstdc++ allocates for exceptions
/// as it is loaded, before and since GCC 13. No program code ever called that.
constexpr bool isExceptionPoolSize(double Size) {
  return Size == 72704 || Size == 73728;
}

/// Whether \p Path is a source file of the profiler's runtime.
bool isRuntimeFile(llvm::StringRef Path);

/// Whether \p Path holds the runtime's allocation functions, whose frames clang
/// does not expect in a stack.
bool isAllocatorFile(llvm::StringRef Path);

} // namespace memprof::detail
