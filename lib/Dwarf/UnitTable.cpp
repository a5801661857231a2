#include "Dwarf/UnitTable.h"

#include "Support/Parallel.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"

namespace memprof::detail {

UnitTable::UnitTable(const ElfFile &File, unsigned Threads,
                     const DamageHandler &Report)
    : Report(Report), Threads(Threads) {
  auto Owned = std::make_unique<DwarfSections>(File, Threads, Report);
  Sections = Owned.get();
  Context = std::make_unique<llvm::DWARFContext>(std::move(Owned), "", Report,
                                                 Report);
}

template <typename UnitT>
static std::unique_ptr<UnitT>
makeUnit(llvm::DWARFContext &Context, const llvm::DWARFSection &Section,
         const llvm::DWARFUnitHeader &Header, const llvm::DWARFDebugAbbrev &Own,
         const llvm::DWARFUnitVector &Others) {
  const llvm::DWARFObject &All = Context.getDWARFObj();
  return std::make_unique<UnitT>(
      Context, Section, Header, &Own, &All.getRangesSection(),
      &All.getLocSection(), All.getStrSection(), All.getStrOffsetsSection(),
      &All.getAddrSection(), All.getLineSection(), All.isLittleEndian(),
      /*IsDWO=*/false, Others);
}

void UnitTable::extend(llvm::DWARFSectionKind Kind, uint64_t Offset) {
  constexpr uint64_t LongestHeader = 40;
  bool InInfo = Kind == llvm::DW_SECT_INFO;
  auto &[Units, Next] = InInfo ? Info : Types;
  auto IsReady = [&](uint64_t End) {
    return Sections->load(InInfo ? End : 0) >=
               std::min<uint64_t>(End, Sections->info().Data.size()) ||
           !InInfo;
  };
  // How far the section is needed decides how it is best decompressed.
  IsReady(llvm::SaturatingAdd(Offset, LongestHeader));
  const llvm::DWARFSection &Section =
      InInfo ? Sections->info() : Sections->types();
  llvm::DWARFDataExtractor Data(*Sections, Section, Sections->isLittleEndian(),
                                0);
  while (Next <= Offset && Next < Data.size()) {
    uint64_t Cursor = std::exchange(Next, Data.size());
    llvm::DWARFUnitHeader Header;
    if (!IsReady(Cursor + LongestHeader))
      return;
    if (Error Err = Header.extract(*Context, Data, &Cursor, Kind))
      return Report(std::move(Err));
    if (!IsReady(Header.getNextUnitOffset()))
      return;
    Next = Header.getNextUnitOffset();
    const llvm::DWARFDebugAbbrev &Own =
        Abbreviations
            .try_emplace(Header.getAbbrOffset(),
                         llvm::DataExtractor(Sections->getAbbrevSection(),
                                             Sections->isLittleEndian(), 0))
            .first->second;
    if (Header.isTypeUnit()) {
      auto Unit =
          makeUnit<llvm::DWARFTypeUnit>(*Context, Section, Header, Own, Units);
      BySignature.try_emplace(Header.getTypeHash(), Unit.get());
      Units.push_back(std::move(Unit));
    } else {
      Units.push_back(makeUnit<llvm::DWARFCompileUnit>(*Context, Section,
                                                       Header, Own, Units));
    }
  }
}

llvm::DWARFUnit *UnitTable::unitAt(uint64_t Offset) {
  if (Offset >= Info.Next)
    extend(llvm::DW_SECT_INFO, Offset);
  return Info.Units.getUnitForOffset(Offset);
}

void UnitTable::readAbbreviations(ArrayRef<llvm::DWARFUnit *> Units) {
  llvm::SetVector<uint64_t> Offsets;
  for (const llvm::DWARFUnit *Unit : Units)
    if (Unit)
      Offsets.insert(Unit->getAbbreviationsOffset());
  constexpr size_t WorthAThread = 16;
  // Any damage is reported later, when the unit is read.
  parallelFor(Offsets.size() < WorthAThread ? 1 : Threads, Offsets.size(),
              [&](size_t I) {
                llvm::consumeError(
                    Abbreviations.at(Offsets[I])
                        .getAbbreviationDeclarationSet(Offsets[I])
                        .takeError());
              });
}

std::vector<llvm::DWARFUnit *> UnitTable::all() {
  extend(llvm::DW_SECT_INFO, UINT64_MAX);
  extend(llvm::DW_SECT_EXT_TYPES, UINT64_MAX);
  std::vector<llvm::DWARFUnit *> Units;
  for (const List *Each : {&Info, &Types})
    for (const auto &Unit : Each->Units)
      Units.push_back(Unit.get());
  return Units;
}

llvm::DWARFTypeUnit *UnitTable::typeUnit(uint64_t Signature) {
  extend(llvm::DW_SECT_INFO, UINT64_MAX);
  extend(llvm::DW_SECT_EXT_TYPES, UINT64_MAX);
  auto Found = BySignature.find(Signature);
  return Found == BySignature.end() ? nullptr : Found->second;
}

} // namespace memprof::detail
