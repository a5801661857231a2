#include "Dwarf/LineProgram.h"

#include "llvm/Support/LEB128.h"

namespace dwarf = llvm::dwarf;

namespace memprof::detail {

LineProgram::LineProgram(DwarfFile &File, llvm::DWARFUnit &Unit)
    : File(File), Unit(Unit), Header(readLineHeader(File, Unit, &Program)),
      At(Program.bytes_begin()) {
  Damaged = !Program.empty() &&
            (!Header.LineRange ||
             Header.StandardOpcodeLengths.size() + 1 != Header.OpcodeBase);
  if (Damaged || Program.empty())
    return;
  for (int Step = 0; Header.OpcodeBase + Step <= UINT8_MAX; ++Step)
    Steps[Header.OpcodeBase + Step] = {
        Step / Header.LineRange * Header.MinInstLength,
        Header.LineBase + Step % Header.LineRange};
}

inline uint64_t LineProgram::readLeb(bool IsSigned) {
  const uint8_t *End = Program.bytes_end();
  if (At != End && *At < 0x80)
    return IsSigned ? llvm::SignExtend64<7>(*At++) : *At++;
  const char *Failure = nullptr;
  uint64_t Value = IsSigned ? llvm::decodeSLEB128AndInc(At, End, &Failure)
                            : llvm::decodeULEB128AndInc(At, End, &Failure);
  Damaged |= Failure != nullptr;
  return Value;
}

inline bool LineProgram::runExtended(LineRow &Row) {
  uint64_t Size = readLeb();
  Damaged |= Size > static_cast<uint64_t>(Program.bytes_end() - At);
  if (Damaged || !Size)
    return false;
  const uint8_t *Operation = std::exchange(At, At + Size);
  if (*Operation == dwarf::DW_LNE_set_address) {
    Damaged = Size != 3 && Size != 5 && Size != 9;
    uint64_t Operand = 1;
    if (!Damaged)
      Row.Address = llvm::DataExtractor(ArrayRef(Operation, Size),
                                        Unit.isLittleEndian(), 0)
                        .getUnsigned(&Operand, Size - 1);
  }
  return *Operation == dwarf::DW_LNE_end_sequence;
}

inline void LineProgram::runStandard(uint8_t Opcode, LineRow &Row) {
  switch (Opcode) {
  case dwarf::DW_LNS_copy:
    Rows.push_back(Row);
    break;
  case dwarf::DW_LNS_advance_pc:
    Row.Address += readLeb() * Header.MinInstLength;
    break;
  case dwarf::DW_LNS_advance_line:
    Row.Line += readLeb(/*IsSigned=*/true);
    break;
  case dwarf::DW_LNS_set_file:
    Row.File = readLeb();
    break;
  case dwarf::DW_LNS_set_column:
    Row.Column = readLeb();
    break;
  case dwarf::DW_LNS_const_add_pc:
    Row.Address += Steps.back().first;
    break;
  case dwarf::DW_LNS_fixed_advance_pc:
    Damaged = Program.bytes_end() - At < 2;
    if (!Damaged)
      Row.Address += llvm::support::endian::readNext<uint16_t>(
          At, Unit.isLittleEndian() ? llvm::endianness::little
                                    : llvm::endianness::big);
    break;
  default:
    for (uint8_t Left = Header.StandardOpcodeLengths[Opcode - 1]; Left; --Left)
      readLeb();
  }
}

ArrayRef<LineRow> LineProgram::next() {
  // Some linkers mark discarded code with the highest addresses, and not 0.
  uint64_t Tombstone =
      dwarf::computeTombstoneAddress(Unit.getAddressByteSize()) - 1;
  LineRow Row;
  Rows.clear();
  while (At != Program.bytes_end() && !Damaged) {
    uint8_t Opcode = *At++;
    if (Opcode >= Header.OpcodeBase) {
      Row.Address += Steps[Opcode].first;
      Row.Line += Steps[Opcode].second;
      Rows.push_back(Row);
    } else if (Opcode) {
      runStandard(Opcode, Row);
    } else if (bool Ended = runExtended(Row);
               Rows.empty() && !Ended && Row.Address >= Tombstone) {
      Rows.push_back({});
    } else if (Ended) {
      Rows.push_back(std::exchange(Row, {}));
      if (!isDiscarded(Rows.front().Address) &&
          Rows.front().Address < Rows.back().Address)
        return Rows;
      Rows.clear();
    }
  }
  if (Damaged || !Rows.empty())
    File.reportDamage(
        fail("cannot read the line table of the unit at offset {0:x}",
             Unit.getOffset()));
  File.release(Program);
  Rows = std::vector<LineRow>();
  return {};
}

const std::string &LineProgram::path(uint64_t Index) {
  auto [It, IsNew] = Paths.try_emplace(Index);
  if (IsNew)
    It->second = filePath(File, Unit, Header, Index);
  return It->second;
}

size_t LineProgram::sequenceOf(const DwarfFunction &Function, size_t Rank,
                               ArrayRef<LineRow> Starts) {
  if (Starts.size() == 1)
    return 0;
  bool KnowsFile =
      Function.FileUnit && Function.FileUnit->getLinkedUnit() == &Unit;
  // A function's code starts in its file, at or soon after its declaration.
  auto Distance = [&](const LineRow &Start) {
    return std::pair(KnowsFile && path(Start.File) != path(Function.File),
                     Function.Line ? Start.Line - Function.Line : 0);
  };
  const LineRow *Nearest = std::ranges::min_element(Starts, {}, Distance);
  // Instances of one template start alike, and come in the order of the
  // entries.
  if (Rank < Starts.size() && Distance(Starts[Rank]) == Distance(*Nearest))
    return Rank;
  return Nearest - Starts.begin();
}

LineRow callOf(const DwarfEntry &Entry) {
  auto Number = [&](dwarf::Attribute Name) {
    return static_cast<uint32_t>(Entry.number(Name).value_or(0));
  };
  return {0, Number(dwarf::DW_AT_call_file), Number(dwarf::DW_AT_call_line),
          static_cast<uint16_t>(Number(dwarf::DW_AT_call_column))};
}

const LineRow *rowAt(ArrayRef<LineRow> Sequence, uint64_t Address) {
  return std::ranges::upper_bound(Sequence.begin() + 1, Sequence.end() - 1,
                                  Address, {}, &LineRow::Address) -
         1;
}

} // namespace memprof::detail
