#include "Dwarf/DwarfFile.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugAbbrev.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"

#include <set>

namespace dwarf = llvm::dwarf;
namespace path = llvm::sys::path;

namespace memprof::detail {

bool entryIsInBounds(const llvm::DWARFUnit &Unit, uint64_t Offset) {
  llvm::DWARFDataExtractor Data = Unit.getDebugInfoExtractor();
  const auto *Set = Unit.getAbbreviations();
  if (!Set || Offset >= Data.size())
    return false;
  const auto *Abbreviation =
      Set->getAbbreviationDeclaration(Data.getULEB128(&Offset));
  if (!Abbreviation)
    return true;
  for (const auto &Spec : Abbreviation->attributes()) {
    if (std::optional<int64_t> Size = Spec.getByteSize(Unit))
      Offset += *Size;
    else if (!llvm::DWARFFormValue::skipValue(Spec.Form, Data, &Offset,
                                              Unit.getFormParams()))
      break;
    if (Offset > Data.size())
      return false;
  }
  return true;
}

bool DwarfFile::checkRoot(const llvm::DWARFUnit &Unit) {
  if (entryIsInBounds(Unit, Unit.getOffset() + Unit.getHeaderSize()))
    return true;
  reportDamage(fail("cannot read the unit at offset {0:x}", Unit.getOffset()));
  return false;
}

DwarfFile::DwarfFile(const ElfFile &File, ArrayRef<std::string> Neighbours,
                     ArrayRef<std::string> Directories)
    : Path(File.Path) {
  std::vector<std::string> Candidates;
  for (StringRef Binary : Neighbours) {
    this->Directories.push_back(path::parent_path(Binary).str());
    Candidates.push_back(Binary.str() + ".dwp");
    if (Binary.consume_back(".debug"))
      Candidates.push_back(Binary.str() + ".dwp");
  }
  for (const std::string &Directory : Directories) {
    this->Directories.push_back(Directory);
    for (StringRef Binary : Neighbours)
      Candidates.push_back(
          joinPath(Directory, path::filename(Binary) + ".dwp"));
    if (!File.BuildId.empty())
      Candidates.push_back(buildIdPath(Directory, File.BuildId, ".dwp"));
  }
  std::set<StringRef> Tried;
  for (const std::string &Candidate : Candidates)
    if (Tried.insert(Candidate).second)
      if (OpenUnit Package = openSplitFile(Candidate); Package.Context)
        Packages.push_back(std::move(Package));
  Context = contextOf(File);
  for (const auto &Unit : Context->compile_units())
    Units.push_back(Unit.get());
  if (!llvm::all_of(Units, [&](const auto *Unit) { return checkRoot(*Unit); }))
    Units.clear();
}

std::unique_ptr<llvm::DWARFContext> DwarfFile::contextOf(const ElfFile &File) {
  auto Report = [this](Error Failure) { reportDamage(std::move(Failure)); };
  // An executable linked with --emit-relocs has had its relocations applied.
  using Relocations = llvm::DWARFContext::ProcessDebugRelocations;
  return llvm::DWARFContext::create(
      File.object(),
      File.object().isRelocatableObject() ? Relocations::Process
                                          : Relocations::Ignore,
      nullptr, Packages.empty() ? "" : Packages.front().File->Path, Report,
      Report);
}

/// LLVM follows the row numbers in a package's index unchecked, and searches a
/// full table for ever.
static bool isSoundIndex(StringRef Section, bool IsLittleEndian) {
  if (Section.empty())
    return true;
  llvm::DataExtractor Data(Section, IsLittleEndian, 8);
  uint64_t At = 4;
  uint64_t Columns = Data.getU32(&At);
  uint64_t Units = Data.getU32(&At);
  uint64_t Slots = Data.getU32(&At);
  if (Columns > UINT8_MAX || (Slots && !std::has_single_bit(Slots)) ||
      (Units && Units >= Slots) ||
      16 + 12 * Slots + 4 * Columns * (1 + 2 * Units) > Section.size())
    return false;
  std::vector<uint32_t> Rows;
  for (At += 8 * Slots; Slots; --Slots)
    if (uint32_t Row = Data.getU32(&At))
      Rows.push_back(Row);
  std::ranges::sort(Rows);
  return llvm::equal(Rows, llvm::seq<uint64_t>(1, Units + 1));
}

DwarfFile::OpenUnit DwarfFile::openSplitFile(const std::string &Path) {
  OpenUnit Split{.File = ElfFile::probe(Path)};
  if (!Split.File)
    return {};
  Split.Context = contextOf(*Split.File);
  const llvm::DWARFObject &Sections = Split.Context->getDWARFObj();
  if (!isSoundIndex(Sections.getCUIndexSection(), Sections.isLittleEndian()) ||
      !isSoundIndex(Sections.getTUIndexSection(), Sections.isLittleEndian())) {
    reportDamage(fail("the unit index of {0} is inconsistent", Path));
    return {};
  }
  // Without an index, the search for an id reads every unit's first entry.
  if (Sections.getCUIndexSection().empty())
    for (const auto &Unit : Split.Context->dwo_compile_units())
      if (!checkRoot(*Unit))
        return {};
  return Split;
}

void DwarfFile::reportDamage(Error Failure) {
  if (!Failure)
    return;
  std::string Message = llvm::toString(std::move(Failure));
  std::scoped_lock Guard(Lock);
  if (Damage.empty() || Message < Damage)
    Damage = std::move(Message);
}

void DwarfFile::prepare(llvm::DWARFUnit &Unit) {
  std::scoped_lock Guard(Lock);
  Unit.getUnitDIE();
  Unit.getAbbreviations();
  Unit.getBaseAddress();
}

llvm::DWARFUnit *DwarfFile::unitAt(llvm::DWARFUnit &From, uint64_t Offset) {
  std::scoped_lock Guard(Lock);
  llvm::DWARFUnit *Unit = From.getUnitVector().getUnitForOffset(Offset);
  if (!Unit || !checkRoot(*Unit))
    return nullptr;
  prepare(*Unit);
  return Unit;
}

llvm::DWARFTypeUnit *DwarfFile::typeUnit(llvm::DWARFUnit &From,
                                         uint64_t Signature) {
  std::scoped_lock Guard(Lock);
  llvm::DWARFTypeUnit *Unit =
      From.getContext().getTypeUnitForHash(Signature, From.isDWOUnit());
  if (!Unit || !checkRoot(*Unit))
    return nullptr;
  prepare(*Unit);
  return Unit;
}

llvm::DWARFUnit *DwarfFile::supplementaryUnitAt(uint64_t) { return nullptr; }
StringRef DwarfFile::supplementaryString(uint64_t) { return {}; }

Error DwarfFile::failure() const {
  return Shortage.empty() ? Error::success() : failWith(Shortage);
}

/// The path in the build tree, then ever shorter tails of it in each directory.
std::vector<std::string> DwarfFile::dwoCandidates(StringRef BuildDirectory,
                                                  StringRef Name) const {
  std::string Built =
      path::is_absolute(Name) ? Name.str() : joinPath(BuildDirectory, Name);
  std::vector<std::string> Candidates = {Built};
  for (StringRef Tail = Built; !Tail.empty(); Tail = Tail.split('/').second)
    for (const std::string &Directory : Directories)
      Candidates.push_back(joinPath(Directory, Tail));
  return Candidates;
}

/// Finds the other half of \p Skeleton by its id, so that a stale file is never
/// used, and lends it the tables that stay in the binary.
llvm::DWARFUnit *DwarfFile::splitUnitIn(llvm::DWARFContext &Split,
                                        llvm::DWARFUnit &Skeleton) {
  std::scoped_lock Guard(Lock);
  std::optional<uint64_t> Id = Skeleton.getDWOId();
  llvm::DWARFUnit *Unit = Id ? Split.getDWOCompileUnitForHash(*Id) : nullptr;
  if (!Unit || !checkRoot(*Unit))
    return nullptr;
  const llvm::DWARFObject &Sections = Context->getDWARFObj();
  Unit->setSkeletonUnit(&Skeleton);
  if (auto Base = Skeleton.getAddrOffsetSectionBase())
    Unit->setAddrOffsetSection(&Sections.getAddrSection(), *Base);
  if (Skeleton.getVersion() < 5)
    Unit->setRangesSection(
        &Sections.getRangesSection(),
        Skeleton.getUnitDIE().getRangesBaseAttribute().value_or(0));
  prepare(*Unit);
  return Unit;
}

DwarfFile::OpenUnit DwarfFile::open(llvm::DWARFUnit &Unit) {
  prepare(Unit);
  llvm::DWARFDie Root = Unit.getUnitDIE();
  StringRef Name = dwarf::toStringRef(
      Root.find({dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}));
  if (Name.empty() || Unit.isDWOUnit())
    return {.Unit = &Unit};
  for (const OpenUnit &Package : Packages)
    if (llvm::DWARFUnit *Split = splitUnitIn(*Package.Context, Unit))
      return {.Unit = Split};

  for (const std::string &Candidate :
       dwoCandidates(Unit.getCompilationDir(), Name)) {
    OpenUnit Found = openSplitFile(Candidate);
    if (Found.Context && (Found.Unit = splitUnitIn(*Found.Context, Unit)))
      return Found;
  }
  return {.Unit = &Unit, .MissingDwo = Name.str()};
}

} // namespace memprof::detail
