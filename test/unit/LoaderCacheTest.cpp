// Reads the caches that ldconfig itself writes, in each of its formats.
#include "Helpers.h"

#include "Binary/LoaderCache.h"
#include "Support/InputFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

#include <cstdlib>
#include <filesystem>

using namespace memprof::detail;

namespace {

TEST(LoaderCache, FindsLibrariesBySonameWithTheNewestLevelFirst) {
  llvm::SmallString<128> Root;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("loader-cache", Root));
  llvm::scope_exit Remove([&] { std::filesystem::remove_all(Root.c_str()); });
  // With -r, ldconfig reads and writes only below that directory.
  std::string Script = formatStr(
      "cd '{0}' && mkdir -p etc lib/glibc-hwcaps/x86-64-v2 "
      "lib/glibc-hwcaps/x86-64-v3 && echo /lib > etc/ld.so.conf && "
      "echo 'int x;' | cc -shared -nostdlib -Wl,-soname,libx.so.1 -xc - "
      "-o lib/libx.so.1.2 && for level in lib/glibc-hwcaps/*; do "
      "cp lib/libx.so.1.2 $level; done && for format in new compat old; do "
      "/sbin/ldconfig -r . -i -c $format -C /$format || exit; done",
      Root);
  // NOLINTNEXTLINE(bugprone-command-processor)
  ASSERT_EQ(std::system(Script.c_str()), 0);

  for (StringRef Format : {"new", "compat", "old"}) {
    FileBytes Cache = orThrow(readFile(joinPath(Root, Format)));
    std::vector<std::string> Paths;
    for (const CachedLibrary &Each : readLoaderCache(Cache->getBuffer()))
      if (Each.Name == "libx.so.1")
        Paths.push_back(Each.Path.str());
    EXPECT_THAT(Paths,
                testing::ElementsAre("/lib/glibc-hwcaps/x86-64-v3/libx.so.1.2",
                                     "/lib/glibc-hwcaps/x86-64-v2/libx.so.1.2",
                                     "/lib/libx.so.1"))
        << Format.str();
    EXPECT_THAT(readLoaderCache(Cache->getBuffer().take_front(20)),
                testing::IsEmpty());
  }
}

} // namespace
