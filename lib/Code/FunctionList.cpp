#include "Code/FunctionList.h"

#include "Code/BitcodeNames.h"
#include "Code/ElfNames.h"
#include "Model/Guid.h"

namespace memprof::detail {

static Expected<std::vector<FunctionName>>
withGuids(Expected<std::vector<std::string>> Names) {
  if (!Names)
    return Names.takeError();
  std::vector<FunctionName> Functions;
  Functions.reserve(Names->size());
  for (std::string &Name : *Names)
    Functions.push_back({guidOf(Name), std::move(Name)});
  return Functions;
}

Expected<std::vector<FunctionName>>
functionsOf(const std::shared_ptr<ElfFile> &File, Binaries &Bins,
            Diagnostics &Diag) {
  ModuleFiles Files = Bins.filesOf(File);
  if (!Files.Debug->HasDwarf)
    Diag.warning(
        formatStr("{0}: no debug info, so its inlined functions are "
                  "unknown; compile with -gmlt -fdebug-info-for-profiling",
                  File->Path));
  return withGuids(
      functionNames(*Files.Debug, Bins.dwarfOf(Files), Bins.threads()));
}

Expected<std::vector<FunctionName>>
readFunctions(StringRef Path, Binaries &Bins, Diagnostics &Diag) {
  Expected<FileBytes> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  StringRef Content = (*Bytes)->getBuffer();
  if (Content.starts_with("!<arch>\n"))
    return fail("{0}: expected an object file, a binary or a list of names, "
                "found an archive; name its members",
                Path);
  if (isBitcode(Content))
    return withGuids(bitcodeFunctionNames(**Bytes));
  if (!isElf(Content))
    return parseNameList(**Bytes);
  auto File = ElfFile::create(Path, std::move(*Bytes));
  if (!File)
    return File.takeError();
  return functionsOf(*File, Bins, Diag);
}

} // namespace memprof::detail
