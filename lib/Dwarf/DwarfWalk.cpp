#include "Dwarf/DwarfWalk.h"

#include "llvm/DebugInfo/DWARF/DWARFDebugAbbrev.h"
#include "llvm/Support/LEB128.h"

namespace dwarf = llvm::dwarf;

namespace memprof::detail {

FunctionWalker::FunctionWalker(DwarfFile &File, llvm::DWARFUnit &Unit)
    : File(File), Unit(Unit), Data(Unit.getDebugInfoExtractor()),
      Offset(Unit.getOffset() + Unit.getHeaderSize()),
      End(std::min<uint64_t>(Unit.getNextUnitOffset(), Data.size())) {}

const FunctionWalker::Plan *FunctionWalker::makePlan(uint64_t Code) {
  const auto *Set = Unit.getAbbreviations();
  const auto *Abbreviation = Set && Code <= UINT32_MAX
                                 ? Set->getAbbreviationDeclaration(Code)
                                 : nullptr;
  if (!Abbreviation)
    return nullptr;

  Codes.intern(Code);
  Plan &New = Plans.emplace_back();
  New.IsSubprogram = Abbreviation->getTag() == dwarf::DW_TAG_subprogram;
  New.IsInlinedCall =
      Abbreviation->getTag() == dwarf::DW_TAG_inlined_subroutine;
  New.HasChildren = Abbreviation->hasChildren();
  for (const auto &Spec : Abbreviation->attributes()) {
    New.HasCode |=
        Spec.Attr == dwarf::DW_AT_low_pc || Spec.Attr == dwarf::DW_AT_ranges;
    New.HasDeclLine |= Spec.Attr == dwarf::DW_AT_decl_line;
    New.IsDeclaration |= Spec.Attr == dwarf::DW_AT_declaration;
    if (std::optional<int64_t> Size = Spec.getByteSize(Unit))
      New.TrailingBytes += *Size;
    else
      New.Steps.push_back({std::exchange(New.TrailingBytes, 0), Spec.Form});
  }
  return &New;
}

inline uint64_t FunctionWalker::readLeb() {
  const uint8_t *Bytes = Data.getData().bytes_begin();
  if (Offset < End && Bytes[Offset] < 0x80)
    return Bytes[Offset++];
  unsigned Size = 0;
  const char *Failure = nullptr;
  uint64_t Value = llvm::decodeULEB128(Bytes + std::min(Offset, End), &Size,
                                       Bytes + End, &Failure);
  Damaged |= Failure != nullptr;
  Offset += Size;
  return Value;
}

inline void FunctionWalker::skip(const Plan &Entry) {
  for (Step Each : Entry.Steps) {
    Offset += Each.FixedBytes;
    switch (Each.Then) {
    case dwarf::DW_FORM_exprloc: {
      uint64_t Length = readLeb();
      Offset += std::min(Length, End);
      break;
    }
    case dwarf::DW_FORM_addrx:
    case dwarf::DW_FORM_strx:
    case dwarf::DW_FORM_loclistx:
    case dwarf::DW_FORM_rnglistx:
      readLeb();
      break;
    default: {
      uint64_t Before = Offset;
      Damaged |= Offset > End ||
                 !llvm::DWARFFormValue::skipValue(Each.Then, Data, &Offset,
                                                  Unit.getFormParams()) ||
                 Offset < Before || Offset > End;
    }
    }
  }
  Offset += Entry.TrailingBytes;
  Damaged |= Offset > End;
}

const FunctionWalker::Shape *FunctionWalker::next() {
  for (Shallowest = Depth; Offset < End;) {
    EntryOffset = Offset;
    uint64_t Code = readLeb();
    if (!Code && !Damaged) {
      if (Depth <= 1)
        break;
      Shallowest = std::min(Shallowest, --Depth);
      continue;
    }
    uint32_t Known = Codes.find(Code);
    const Plan *Entry =
        Known != None<uint32_t> ? &Plans[Known] : makePlan(Code);
    if (Entry)
      skip(*Entry);
    if (!Entry || Damaged) {
      File.reportDamage(
          fail("cannot read the entry at offset {0:x}", EntryOffset));
      break;
    }
    EntryDepth = Depth;
    Depth += Entry->HasChildren;
    if (Entry->IsSubprogram || Entry->IsInlinedCall)
      return Entry;
  }
  Offset = End;
  return nullptr;
}

llvm::DWARFDie FunctionWalker::die() {
  uint64_t At = EntryOffset;
  if (!Current.extractFast(Unit, &At, Data, End, 0))
    Current = {};
  return {&Unit, &Current};
}

DwarfFunction describeFunction(DwarfFile &File, llvm::DWARFUnit &Unit,
                               uint64_t Offset) {
  // Compilers chain three entries; damaged files may chain them in a circle.
  constexpr int MaxHops = 16;
  StringRef LinkageName;
  StringRef PlainName;
  std::optional<uint64_t> Line;
  DwarfFunction Function;
  DwarfEntry Entry(File, Unit, Offset);
  for (int Hops = 0; Entry && Hops < MaxHops; ++Hops) {
    if (LinkageName.empty())
      LinkageName = Entry.string(
          {dwarf::DW_AT_MIPS_linkage_name, dwarf::DW_AT_linkage_name});
    if (LinkageName.empty() && PlainName.empty())
      PlainName = Entry.string(dwarf::DW_AT_name);
    if (!Line)
      Line = Entry.number(dwarf::DW_AT_decl_line);
    if (!Function.FileUnit)
      if (auto Index = Entry.number(dwarf::DW_AT_decl_file)) {
        Function.File = *Index;
        Function.FileUnit = &Entry.unit();
      }
    if (Line && !LinkageName.empty() && Function.FileUnit)
      break;
    Entry = Entry.follow(
        {dwarf::DW_AT_specification, dwarf::DW_AT_abstract_origin});
  }
  Function.Name = LinkageName.empty() ? PlainName : LinkageName;
  Function.Line = static_cast<uint32_t>(Line.value_or(0));
  return Function;
}

} // namespace memprof::detail
