#include "Dwarf/DwarfLines.h"

namespace dwarf = llvm::dwarf;

namespace memprof::detail {

/// The forms that DWARF 5 allows for directories and files.
static bool isEntryForm(uint64_t Form) {
  return llvm::is_contained<uint64_t>(
      {dwarf::DW_FORM_string, dwarf::DW_FORM_line_strp, dwarf::DW_FORM_strp,
       dwarf::DW_FORM_strx, dwarf::DW_FORM_strx1, dwarf::DW_FORM_strx2,
       dwarf::DW_FORM_strx3, dwarf::DW_FORM_strx4, dwarf::DW_FORM_udata,
       dwarf::DW_FORM_data1, dwarf::DW_FORM_data2, dwarf::DW_FORM_data4,
       dwarf::DW_FORM_data8, dwarf::DW_FORM_data16, dwarf::DW_FORM_block},
      Form);
}

/// LLVM jumps through an unchecked table on each form that a header names.
static Error checkEntryForms(const llvm::DWARFDataExtractor &Data,
                             uint64_t Offset) {
  llvm::DataExtractor::Cursor At(Offset);
  dwarf::FormParams Params{.AddrSize = 8,
                           .Format = Data.getInitialLength(At).second};
  Params.Version = Data.getU16(At);
  if (Params.Version < 5)
    return At.takeError();
  Data.skip(At, 2 + Params.getDwarfOffsetByteSize() + 5);
  Data.skip(At, std::max<uint8_t>(Data.getU8(At), 1) - 1);

  // First the directories, then the files.
  for (int List = 0; List < 2 && At; ++List) {
    std::vector<dwarf::Form> Forms;
    for (uint8_t Left = Data.getU8(At); Left && At; --Left) {
      Data.getULEB128(At);
      uint64_t Form = Data.getULEB128(At);
      if (At && !isEntryForm(Form))
        return fail("the line table at offset {0:x} has the unknown form {1:x}",
                    Offset, Form);
      Forms.push_back(static_cast<dwarf::Form>(Form));
    }
    for (uint64_t Left = Data.getULEB128(At); Left && At && !Forms.empty();
         --Left)
      for (dwarf::Form Form : Forms) {
        uint64_t Next = At.tell();
        llvm::DWARFFormValue::skipValue(Form, Data, &Next, Params);
        Data.skip(At, std::max<uint64_t>(Next - At.tell(), 1));
      }
  }
  return At.takeError();
}

llvm::DWARFDebugLine::LineTable readLineTable(DwarfFile &File,
                                              llvm::DWARFUnit &Unit) {
  llvm::DWARFDebugLine::LineTable Table;
  auto Offset =
      dwarf::toSectionOffset(Unit.getUnitDIE().find(dwarf::DW_AT_stmt_list));
  if (!Offset)
    return Table;
  llvm::DWARFDataExtractor Data(File.context().getDWARFObj(),
                                Unit.getLineSection(), Unit.isLittleEndian(),
                                Unit.getAddressByteSize());
  auto Report = [&](Error Failure) { File.reportDamage(std::move(Failure)); };
  Error Failure = checkEntryForms(Data, *Offset);
  Report(Failure ? std::move(Failure)
                 : Table.parse(Data, &*Offset, File.context(), &Unit, Report));
  std::erase_if(Table.Sequences,
                [](const auto &Rows) { return isDiscarded(Rows.LowPC); });
  return Table;
}

} // namespace memprof::detail
