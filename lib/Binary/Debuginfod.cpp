#include "Binary/Debuginfod.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

namespace memprof::detail {

Expected<std::unique_ptr<Debuginfod>> Debuginfod::connect() {
  auto Servers = llvm::sys::Process::GetEnv("DEBUGINFOD_URLS");
  if (StringRef(Servers.value_or("")).trim().empty())
    return fail("debuginfod needs the servers' URLs in DEBUGINFOD_URLS");

  std::string Cause;
  auto Library = llvm::sys::DynamicLibrary::getPermanentLibrary(
      "libdebuginfod.so.1", &Cause);
  if (!Library.isValid())
    return fail("debuginfod needs elfutils' client library (on Debian, the "
                "package libdebuginfod1): {0}",
                Cause);
  auto Bind = [&]<typename Fn>(Fn *&Pointer, const char *Name) {
    Pointer = reinterpret_cast<Fn *>(Library.getAddressOfSymbol(Name));
    return Pointer != nullptr;
  };
  std::unique_ptr<Debuginfod> Self(new Debuginfod);
  void *(*Begin)() = nullptr;
  if (Bind(Begin, "debuginfod_begin") && Bind(Self->End, "debuginfod_end") &&
      Bind(Self->FindDebugInfo, "debuginfod_find_debuginfo") &&
      Bind(Self->FindExecutable, "debuginfod_find_executable"))
    Self->Client = Begin();
  if (!Self->Client)
    return fail("debuginfod: libdebuginfod.so.1 could not start a client");
  return Self;
}

Debuginfod::~Debuginfod() {
  if (Client)
    End(Client);
}

Expected<std::string> Debuginfod::fetch(StringRef BuildId) {
  for (FindFn *Find : {FindDebugInfo, FindExecutable}) {
    char *Path = nullptr;
    // A size of 0 says that the id is in hex.
    int Result = Find(Client, BuildId.str().c_str(), 0, &Path);
    std::unique_ptr<char, decltype(&free)> Owner(Path, free);
    if (Result >= 0) {
      close(Result);
      return std::string(Path);
    }
    if (Result != -ENOENT)
      return fail("debuginfod: {0}", std::generic_category().message(-Result));
  }
  return std::string();
}

} // namespace memprof::detail
