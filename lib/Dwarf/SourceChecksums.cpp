#include "Dwarf/SourceChecksums.h"

#include "Dwarf/DwarfLines.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Support/Path.h"

namespace memprof::detail {

std::string withoutDots(StringRef Path) {
  llvm::SmallString<256> Plain(Path);
  llvm::sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain.str().str();
}

static llvm::StringMap<Checksum> readChecksums(DwarfFile &Dwarf,
                                               llvm::DWARFUnit &Unit) {
  llvm::StringMap<Checksum> ByPath;
  Dwarf.prepare(Unit);
  LineHeader Header = readLineHeader(Dwarf, Unit);
  if (Header.getVersion() < 5 || !Header.ContentTypes.HasMD5)
    return ByPath;
  for (auto [Index, Entry] : llvm::enumerate(Header.FileNames))
    ByPath.try_emplace(withoutDots(filePath(Dwarf, Unit, Header, Index)),
                       Entry.Checksum);
  return ByPath;
}

std::optional<Checksum> SourceChecksums::find(const Module &M, uint64_t Address,
                                              StringRef Path) {
  ModuleFiles Files = Bins.filesOf(M);
  if (!Files.Debug)
    return std::nullopt;
  DwarfFile &Dwarf = Bins.dwarfOf(Files);
  if (Dwarf.units().empty())
    return std::nullopt;
  llvm::DWARFUnit *Unit = Dwarf.unitsOf(Address).front();
  if (!Unit)
    return std::nullopt;
  auto [Known, IsNew] =
      Units.try_emplace({Files.Debug.get(), Unit->getOffset()});
  if (IsNew)
    Known->second = readChecksums(Dwarf, *Unit);
  auto Found = Known->second.find(withoutDots(Path));
  if (Found == Known->second.end())
    return std::nullopt;
  return Found->second;
}

} // namespace memprof::detail
