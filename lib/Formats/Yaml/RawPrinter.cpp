// The MemprofRaw dialect: a raw profile's content, with nothing interpreted.
#include "Formats/Yaml/Printing.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

static void printRawDump(const RawDump &Dump, TextSplicer &Out) {
  Out << "-\n  Version: " << Dump.Version << "\n  Segments:\n";
  for (const Segment &S : Dump.Segments)
    printSegment(S, 2, Out);

  // The histogram speaks for its size, and its address means nothing.
  MibPrinter Mibs(4, 0, fieldsOfRawVersion(3));
  Out << "  MIBs:\n";
  for (const RawDump::Block &B : Dump.Blocks) {
    if (!Out.wanted())
      return;
    Context C;
    Dump.decode(B, C);
    Out << "  -\n    StackId: " << Dump.Stacks[B.Stack].Id << "\n";
    Mibs.print(C.Stats, Out);
    if (C.Histogram.empty())
      continue;
    llvm::ListSeparator Comma;
    Out << "    AccessHistogramValues: [";
    for (uint64_t Cell : C.Histogram)
      Out << Comma << Cell;
    Out << "]\n";
  }

  Out << "  Stacks:\n";
  for (const RawDump::Stack &S : Dump.Stacks) {
    Out << "  -\n    StackId: " << S.Id << "\n    PCs: [";
    for (size_t I = 0; I < S.depth(); ++I)
      Out << (I ? ", 0x" : "0x") << llvm::utohexstr(S.pc(I));
    Out << "]\n";
  }
}

void printRawYaml(ArrayRef<RawDump> Dumps, PieceSink Sink) {
  TextSplicer Out(Sink);
  Out << "---\nMemprofRaw:\n";
  for (const RawDump &Dump : Dumps)
    printRawDump(Dump, Out);
  Out << "...\n";
  Out.flush();
}

} // namespace memprof::detail
