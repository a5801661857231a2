#include "SourceFlags.h"

#include "llvm/Support/FileSystem.h"

namespace memprof::detail {

SourceFlags::SourceFlags()
    : Directories("source-path", cl::value_desc("DIR"),
                  cl::desc("Also look for source files under DIR"),
                  symbolFlag()),
      Moves("source-map", cl::value_desc("OLD=NEW"),
            cl::desc("The sources that were built in OLD are now in NEW"),
            symbolFlag()) {}

Expected<SourceOptions> SourceFlags::options() const {
  SourceOptions Options{.Directories = valuesOf(Directories)};
  for (const std::string &Directory : Directories)
    if (!llvm::sys::fs::is_directory(Directory))
      return fail("--source-path: '{0}' is not a directory", Directory);
  for (StringRef Move : Moves) {
    if (!Move.contains('='))
      return fail("--source-map: expected OLD=NEW, found '{0}'", Move);
    auto [Old, New] = Move.split('=');
    Options.Moves.emplace_back(Old, New);
  }
  return Options;
}

} // namespace memprof::detail
