#include "Dwarf/DwarfSections.h"

#include "Support/Parallel.h"

#include "llvm/Object/ELFObjectFile.h"

namespace memprof::detail {

DwarfSections::DwarfSections(const ElfFile &File, unsigned Threads,
                             DamageHandler Report)
    : File(File), Threads(Threads), Report(std::move(Report)) {
  static constexpr std::array<const char *, KindCount> Names = {
      ".debug_info",   ".debug_str",      ".debug_line",   ".debug_types",
      ".debug_ranges", ".debug_rnglists", ".debug_abbrev", ".debug_str_offsets",
      ".debug_addr",   ".debug_line_str", ".debug_aranges"};
  for (auto [Name, Reader] : llvm::zip(Names, Readers)) {
    const ElfSection *Section = File.debugSection(Name);
    Reader = std::make_unique<SectionReader>(Section ? *Section : ElfSection());
  }
  Sections[Info].Data = Readers[Info]->bytes();
}

bool DwarfSections::isLittleEndian() const {
  return File.object().isLittleEndian();
}

uint8_t DwarfSections::getAddressSize() const {
  return File.object().getBytesInAddress();
}

void DwarfSections::load(Kind Which, uint64_t End) {
  SectionReader &Reader = *Readers[Which];
  uint64_t Before = Reader.reached();
  Report(Reader.reach(End));
  if (Before != Reader.reached() && Reader.reached() == Reader.bytes().size())
    File.releasePages(Reader.section().Stored);
  if (Which != Info)
    Sections[Which].Data = Reader.bytes().take_front(Reader.reached());
}

uint64_t DwarfSections::load(uint64_t InfoEnd) {
  SectionReader &Entries = *Readers[Info];
  if (std::exchange(Loaded, true)) {
    load(Info, InfoEnd);
    return Entries.reached();
  }
  constexpr uint64_t WorthAThread = 256 << 10;
  bool InParallel =
      Threads > 1 && Entries.bytes().size() > Entries.reached() + WorthAThread;
  // .debug_info takes longer than all the rest, so it starts first, and a
  // second thread prefaults its memory.
  parallelFor(InParallel ? Threads : 1, Aranges + 1, [&](size_t Task) {
    if (Task == 0)
      load(Info, InfoEnd);
    else if (Task > 1)
      load(static_cast<Kind>(Task - 1), UINT64_MAX);
    else if (InParallel)
      Entries.prefault(InfoEnd);
  });
  return Entries.reached();
}

StringRef DwarfSections::loadAranges() {
  load(Aranges, UINT64_MAX);
  return Sections[Aranges].Data;
}

} // namespace memprof::detail
