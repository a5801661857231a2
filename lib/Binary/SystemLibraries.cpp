#include "Binary/SystemLibraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

#include <algorithm>
#include <bit>
#include <sys/auxv.h>

namespace path = llvm::sys::path;

namespace memprof::detail {

bool isSystemPath(StringRef Path) {
  llvm::SmallString<256> Real;
  if (!llvm::sys::fs::real_path(Path, Real))
    Path = Real;
  if (Path.starts_with("/nix/store/") || Path.starts_with("/gnu/store/"))
    return true;
  Path.consume_front("/usr");
  return Path.consume_front("/") &&
         llvm::is_contained({"lib", "lib32", "lib64", "libx32", "libexec"},
                            Path.split('/').first);
}

bool isVdso(StringRef BuildId) {
  static const std::optional<ElfSummary> Vdso = [] {
    constexpr size_t SmallestPage = 4096;
    const auto *Start = std::bit_cast<const char *>(getauxval(AT_SYSINFO_EHDR));
    return Start ? readElfSummary({Start, SmallestPage}) : std::nullopt;
  }();
  return Vdso && Vdso->BuildId == BuildId;
}

void SystemLibraries::readCache() {
  if (Cached)
    return;
  Cached.emplace();
  // The default directories are fixed when glibc is built. These are Debian's,
  // then Fedora's, then everyone's.
  std::string Multiarch =
      "/lib/" +
      StringRef(llvm::sys::getProcessTriple()).split('-').first.str() +
      "-linux-gnu";
  for (StringRef Lib :
       {StringRef(Multiarch), StringRef("/lib64"), StringRef("/lib")})
    for (const std::string &Directory : {Lib.str(), "/usr" + Lib.str()})
      llvm::append_range(DefaultDirectories,
                         withHwcapsDirectories(Directory, Machine));

  constexpr const char *Path = "/etc/ld.so.cache";
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return Files.noteUnreadable(Path, File.getError());
  Cache = std::move(*File);
  Cached = readLoaderCache(Cache->getBuffer());
}

std::vector<std::string> SystemLibraries::pathsOf(StringRef Name) {
  readCache();
  std::vector<std::string> Paths;
  for (const CachedLibrary &Each : *Cached)
    if (Each.Name == Name && (Machine == HwcapsOf::AnyMachine ||
                              Each.Level.empty() || supportsHwcap(Each.Level)))
      Paths.push_back(Each.Path.str());
  for (const std::string &Directory : DefaultDirectories)
    Paths.push_back(joinPath(Directory, Name));
  return Paths;
}

std::vector<std::string> SystemLibraries::all() {
  readCache();
  std::vector<std::string> Paths;
  // A name without a version is a link for the linker, to one with a version.
  for (bool Versioned : {true, false})
    for (const CachedLibrary &Each : *Cached)
      if (Each.Path.ends_with(".so") != Versioned)
        Paths.push_back(Each.Path.str());
  std::ranges::stable_partition(Paths, [](StringRef Path) {
    return isRuntimeLibrary(path::filename(Path));
  });
  return Paths;
}

} // namespace memprof::detail
