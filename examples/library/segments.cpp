// Prints how many bytes were allocated through each module of a raw profile:
// those of the contexts that have a PC in it. Needs no binary.
// usage: segments PROFILE
#include <memprof/RawFile.h>

#include <algorithm>
#include <iostream>

int main(int Count, char **Words) {
  if (Count != 2) {
    std::cerr << "usage: segments PROFILE\n";
    return 1;
  }
  auto File = memprof::RawFile::read(Words[1]);
  if (!File) {
    std::cerr << "error: " << File.error() << "\n";
    return 1;
  }
  for (const memprof::RawDump &Dump : File->Dumps) {
    std::map<uint64_t, uint64_t> BytesOfStack;
    for (const memprof::RawMib &Mib : Dump.Mibs)
      BytesOfStack[Mib.StackId] += Mib.Fields.at("TotalSize");

    std::cout << "version " << Dump.Version << "\n";
    for (const memprof::RawSegment &Segment : Dump.Segments) {
      auto Inside = [&](uint64_t PC) {
        return Segment.Start <= PC && PC < Segment.End;
      };
      uint64_t Bytes = 0;
      for (const memprof::RawStack &Stack : Dump.Stacks)
        if (std::ranges::any_of(Stack.PCs, Inside))
          Bytes += BytesOfStack[Stack.Id];
      std::cout << "  " << Segment.BuildId << " " << Bytes << " bytes\n";
    }
  }
}
