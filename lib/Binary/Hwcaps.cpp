#include "Binary/Hwcaps.h"

#include "Support/InputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VersionTuple.h"

#include <array>

#include <gnu/libc-version.h>

namespace memprof::detail {

bool supportsHwcap([[maybe_unused]] StringRef Name) {
#ifdef __x86_64__
  bool IsIntel = __builtin_cpu_is("intel");
  bool HasV3 = __builtin_cpu_supports("avx2") &&
               __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  bool HasV4 =
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  bool IsXeonPhi = __builtin_cpu_supports("avx512f") && !HasV4;
  if (Name == "x86-64-v2")
    return __builtin_cpu_supports("sse4.2");
  if (Name == "x86-64-v3")
    return HasV3;
  if (Name == "x86-64-v4")
    return HasV4;
  if (Name == "haswell")
    return IsIntel && HasV3 && !IsXeonPhi;
  if (Name == "xeon_phi")
    return IsIntel && IsXeonPhi;
  if (Name == "avx512_1")
    return IsIntel && HasV4;
  return Name == "tls" || Name == "x86_64";
#else
  return true;
#endif
}

static bool searchesLegacyHwcaps() {
  llvm::VersionTuple Version;
  return !Version.tryParse(gnu_get_libc_version()) &&
         Version < llvm::VersionTuple(2, 37);
}

/// A legacy path is any selection of \p Names, in their order.
static void addLegacyDirectories(const std::string &Directory,
                                 ArrayRef<StringRef> Names, HwcapsOf Machine,
                                 std::vector<std::string> &Out) {
  for (auto [Index, Name] : llvm::enumerate(Names))
    if (std::string Path = joinPath(Directory, Name);
        (Machine == HwcapsOf::AnyMachine || supportsHwcap(Name)) &&
        llvm::sys::fs::is_directory(Path))
      addLegacyDirectories(Path, Names.drop_front(Index + 1), Machine, Out);
  Out.push_back(Directory);
}

std::vector<std::string> withHwcapsDirectories(const std::string &Directory,
                                               HwcapsOf Machine) {
  bool IsAny = Machine == HwcapsOf::AnyMachine;
  std::vector<std::string> Out;
  // The levels sort by age, and the newest is tried first.
  if (auto Levels = llvm::expectedToOptional(
          listDirectory(joinPath(Directory, "glibc-hwcaps"))))
    for (std::string &Level : llvm::reverse(*Levels))
      if (IsAny || supportsHwcap(llvm::sys::path::filename(Level)))
        Out.push_back(std::move(Level));

  // "tls" comes first, then the platforms, then the capabilities. "x86_64" is
  // both a platform and a capability.
  static constexpr auto Legacy =
      std::to_array<StringRef>({"tls", "xeon_phi", "haswell", "x86_64",
                                "aarch64", "avx512_1", "x86_64", "atomics"});
  if (IsAny || searchesLegacyHwcaps())
    addLegacyDirectories(Directory, Legacy, Machine, Out);
  else
    Out.push_back(Directory);
  return Out;
}

} // namespace memprof::detail
