#include "Model/Runtime.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace memprof::detail {

static bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return llvm::any_of(Prefixes,
                      [&](StringRef Each) { return Name.starts_with(Each); });
}

Role roleOf(StringRef Function) {
  // glibc calls its own functions by aliases.
  Function.consume_front("__GI_");
  if (startsWithAny(Function, {"_Znw", "_Zna"}))
    return Role::OperatorNew;
  if (llvm::is_contained({"_start", "__libc_start_main",
                          "__libc_start_main_impl", "__libc_start_call_main",
                          "start_thread", "clone", "clone3", "__clone",
                          "__clone3", "__libc_csu_init", "__start_context",
                          "_dl_start_user"},
                         Function) ||
      Function.contains("memprof_thread_start") ||
      Function.starts_with("_ZN9__memprof13MemprofThread11ThreadStart"))
    return Role::EntryPoint;
  if (startsWithAny(Function,
                    {"_Zdl", "_Zda", "__interceptor_", "___interceptor_",
                     "__memprof_", "__sanitizer_", "_ZN9__memprof",
                     "_ZN11__sanitizer", "_ZN14__interception",
                     "_ZNK9__memprof", "_ZNK11__sanitizer", "_ZZN11__sanitizer",
                     "_ZN8__sancov", "_Z13unpoison_file",
                     "_Z23MemcmpInterceptorCommon"}))
    return Role::Profiler;
  return Role::Program;
}

Role roleOf(StringRef Function, StringRef File) {
  Role ByName = roleOf(Function);
  return ByName == Role::Program && isRuntimeFile(File) ? Role::Profiler
                                                        : ByName;
}

bool isRuntimeFile(StringRef Path) {
  // A symbol table may name the object file, which adds a suffix.
  return startsWithAny(llvm::sys::path::filename(Path),
                       {"memprof_allocator.cpp", "memprof_interceptors.cpp",
                        "memprof_malloc_linux.cpp", "memprof_new_delete.cpp",
                        "memprof_rtl.cpp", "sanitizer_common_"});
}

bool isAllocatorFile(StringRef Path) {
  return llvm::is_contained({"memprof_malloc_linux.cpp",
                             "memprof_interceptors.cpp",
                             "memprof_new_delete.cpp"},
                            llvm::sys::path::filename(Path));
}

} // namespace memprof::detail
