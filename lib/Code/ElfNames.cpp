#include "Code/ElfNames.h"

#include "Binary/FunctionSymbols.h"
#include "Dwarf/DwarfWalk.h"
#include "Model/Guid.h"
#include "Support/Parallel.h"

#include "llvm/ADT/StringSet.h"

namespace memprof::detail {

Expected<std::vector<std::string>>
functionNames(const ElfFile &File, DwarfFile &Dwarf, unsigned Threads) {
  llvm::StringSet<> Names;
  forEachFunctionSymbol(File, [&](const FunctionSymbol &Symbol) {
    Names.insert(canonicalName(Symbol.Name));
  });

  ArrayRef<llvm::DWARFUnit *> Units = Dwarf.units();
  std::mutex Lock;
  std::string MissingDwo;
  parallelFor(Threads, Units.size(), [&](size_t I) {
    DwarfFile::OpenUnit Open = Dwarf.open(*Units[I]);
    std::vector<StringRef> Found;
    // An inlined function has a subprogram entry of its own as well.
    FunctionWalker Walker(Dwarf, *Open.Unit);
    while (const FunctionWalker::Shape *Entry = Walker.next())
      if (Entry->IsSubprogram && !Entry->IsDeclaration)
        Found.push_back(
            describeFunction(Dwarf, *Open.Unit, Walker.offset()).Name);
    std::scoped_lock Guard(Lock);
    for (StringRef Name : Found)
      Names.insert(canonicalName(Name));
    MissingDwo = std::max(MissingDwo, Open.MissingDwo);
  });
  if (!MissingDwo.empty())
    return fail(Remedy::AddDebugDirectory,
                "{0}: its inlined functions are named in {1}, which is missing "
                "or from another build; put it beside the file",
                File.Path, MissingDwo);
  if (!Dwarf.damage().empty())
    return fail("{0}: damaged debug info: {1}", File.Path, Dwarf.damage());

  Names.erase("");
  std::vector<std::string> Sorted;
  for (StringRef Name : Names.keys())
    Sorted.push_back(Name.str());
  std::ranges::sort(Sorted);
  return Sorted;
}

} // namespace memprof::detail
