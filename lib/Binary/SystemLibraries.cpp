#include "Binary/SystemLibraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <array>
#include <bit>
#include <sys/auxv.h>

namespace path = llvm::sys::path;

namespace memprof::detail {

static constexpr std::array DefaultDirectories = {"/lib64", "/usr/lib64",
                                                  "/lib", "/usr/lib"};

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
    return Start ? readGlance({Start, SmallestPage}) : std::nullopt;
  }();
  return Vdso && Vdso->BuildId == BuildId;
}

void SystemLibraries::readCache() {
  if (Cached)
    return;
  Cached.emplace();
  constexpr const char *Path = "/etc/ld.so.cache";
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return Files.passOver(Path, File.getError());
  Cache = std::move(*File);
  // Every version of the format holds the paths as C strings, and each ends in
  // the name that it is listed under. So the index can be left unread.
  StringRef Rest = Cache->getBuffer();
  while (!(Rest = Rest.substr(Rest.find('/'))).empty()) {
    StringRef Text = Rest.split('\0').first;
    if (Text.contains(".so"))
      Cached->push_back(Text);
    Rest = Rest.drop_front(Text.size());
  }
}

std::vector<std::string> SystemLibraries::pathsOf(StringRef Name) {
  readCache();
  std::vector<std::string> Paths;
  for (StringRef Path : *Cached)
    if (Path.ends_with(Name) && path::filename(Path) == Name)
      Paths.push_back(Path.str());
  for (const char *Directory : DefaultDirectories)
    Paths.push_back(joinPath(Directory, Name));
  return Paths;
}

std::vector<std::string> SystemLibraries::all() {
  readCache();
  std::vector<std::string> Paths;
  // A name without a version is a link for the linker, to one with a version.
  for (bool Versioned : {true, false})
    for (StringRef Path : *Cached)
      if (Path.ends_with(".so") != Versioned)
        Paths.push_back(Path.str());
  std::ranges::stable_partition(Paths, [](StringRef Path) {
    return isRuntimeLibrary(path::filename(Path));
  });
  return Paths;
}

} // namespace memprof::detail
