#include "RuntimeFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace memprof::detail {

Expected<std::string> findRuntimeFile(StringRef Name) {
  std::string Tool = llvm::sys::fs::getMainExecutable("memprof-dump", nullptr);
  llvm::SmallString<256> Path(
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(Tool)));
  llvm::sys::path::append(Path, "lib", "memprof", Name);
  if (!llvm::sys::fs::exists(Path))
    return fail("{0}: this part of memprof-dump's installation is missing",
                Path);
  return Path.str().str();
}

} // namespace memprof::detail
