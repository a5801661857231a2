#include "Helpers.h"

#include "Formats/ProfileFile.h"

namespace memprof::detail {

Mib mibOf(std::initializer_list<std::pair<Field, uint64_t>> Values) {
  Mib Stats;
  for (auto [F, Value] : Values)
    Stats.set(F, Value);
  return Stats;
}

std::string rawBytes(ArrayRef<DumpDraft> Dumps) {
  std::string Bytes;
  for (const DumpDraft &Dump : Dumps)
    appendRawDump(Dump, Bytes);
  return Bytes;
}

static Expected<Profile> tryRead(StringRef Bytes) {
  auto File =
      ProfileFile::create(llvm::MemoryBuffer::getMemBufferCopy(Bytes, "in"));
  if (!File)
    return File.takeError();
  Diagnostics Quiet;
  return File->read({}, Quiet);
}

Profile read(StringRef Bytes) { return orThrow(tryRead(Bytes)); }

std::string refusalOf(StringRef Bytes) {
  Expected<Profile> P = tryRead(Bytes);
  return P ? "accepted" : llvm::toString(P.takeError());
}

std::string merged(ArrayRef<std::string> Files, const IndexedOptions &Options) {
  MemoryLoad Merge(Files, Options.Threads);
  Merge.Options.HintFieldsOnly = Options.Version && !Options.FullSchema;
  return orThrow(indexedBytes(orThrow(Merge.run(loadForMerge)), Options));
}

} // namespace memprof::detail
