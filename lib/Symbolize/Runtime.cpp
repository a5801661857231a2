#include "Symbolize/Runtime.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace memprof {

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef Each) { return Name.starts_with(Each); });
}

Role roleOf(StringRef Function) {
  if (startsWithAny(Function, {"_Znw", "_Zna"}))
    return Role::OperatorNew;
  if (llvm::is_contained({"_start", "__libc_start_main",
                          "__libc_start_main_impl", "__libc_start_call_main",
                          "start_thread", "clone", "clone3", "__clone",
                          "__clone3", "__libc_csu_init"},
                         Function) ||
      Function.contains("memprof_thread_start") ||
      Function.starts_with("_ZN9__memprof13MemprofThread11ThreadStart"))
    return Role::EntryPoint;
  if (startsWithAny(Function, {"__interceptor_", "___interceptor_",
                               "__memprof_", "__sanitizer_", "_ZN9__memprof",
                               "_ZN11__sanitizer", "_ZN14__interception"}))
    return Role::Profiler;
  return Role::Program;
}

Role roleOf(const SourceFrame &Frame) {
  Role ByName = roleOf(Frame.Function);
  StringRef File = llvm::sys::path::filename(Frame.File);
  if (ByName == Role::Program &&
      (isAllocatorFile(File) || File.starts_with("sanitizer_common_")))
    return Role::Profiler;
  return ByName;
}

bool isAllocatorFile(StringRef Path) {
  return llvm::is_contained({"memprof_malloc_linux.cpp",
                             "memprof_interceptors.cpp",
                             "memprof_new_delete.cpp"},
                            llvm::sys::path::filename(Path));
}

} // namespace memprof
