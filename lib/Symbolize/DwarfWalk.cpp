#include "Symbolize/DwarfWalk.h"

namespace dwarf = llvm::dwarf;

namespace memprof {

DwarfFunction describeFunction(DwarfFile &File, llvm::DWARFUnit &Unit,
                               uint64_t Offset) {
  // Compilers chain three entries; damaged files may chain them in a circle.
  constexpr int MaxHops = 16;
  StringRef LinkageName;
  StringRef PlainName;
  std::optional<uint64_t> Line;
  llvm::DWARFUnit *In = &Unit;
  for (int Hops = 0; In && Hops < MaxHops; ++Hops) {
    llvm::DWARFDebugInfoEntry Entry;
    if (!Entry.extractFast(*In, &Offset, In->getDebugInfoExtractor(),
                           In->getNextUnitOffset(), 0))
      break;
    llvm::DWARFDie Die(In, &Entry);
    if (LinkageName.empty())
      LinkageName = dwarf::toStringRef(Die.find(
          {dwarf::DW_AT_MIPS_linkage_name, dwarf::DW_AT_linkage_name}));
    if (LinkageName.empty() && PlainName.empty())
      PlainName = dwarf::toStringRef(Die.find(dwarf::DW_AT_name));
    if (!Line)
      Line = dwarf::toUnsigned(Die.find(dwarf::DW_AT_decl_line));
    if (Line && !LinkageName.empty())
      break;

    auto Next =
        Die.find({dwarf::DW_AT_specification, dwarf::DW_AT_abstract_origin});
    if (!Next)
      break;
    if (auto Relative = Next->getAsRelativeReference()) {
      Offset = In->getOffset() + *Relative;
    } else if (auto Absolute = Next->getAsDebugInfoReference()) {
      Offset = *Absolute;
      In = File.unitAt(*In, Offset);
    } else {
      break;
    }
  }
  return {LinkageName.empty() ? PlainName : LinkageName,
          static_cast<uint32_t>(Line.value_or(0))};
}

} // namespace memprof
