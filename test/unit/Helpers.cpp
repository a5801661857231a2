#include "Helpers.h"

#include "Formats/ProfileFile.h"
#include "Model/Sum.h"

#include <stdexcept>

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

Expected<Profile> tryRead(StringRef Bytes) {
  auto File =
      ProfileFile::create(llvm::MemoryBuffer::getMemBufferCopy(Bytes, "in"));
  if (!File)
    return File.takeError();
  Diagnostics Quiet;
  return File->read({}, Quiet);
}

Profile read(StringRef Bytes) {
  Expected<Profile> P = tryRead(Bytes);
  if (!P)
    throw std::runtime_error(llvm::toString(P.takeError()));
  return std::move(*P);
}

std::string refusalOf(StringRef Bytes) {
  Expected<Profile> P = tryRead(Bytes);
  return P ? "accepted" : llvm::toString(P.takeError());
}

void symbolizeByAddress(Profile &P) {
  for (LocationId Id : P.Locations.ids())
    if (P.framesOf(Id).empty())
      P.setFrames(Id, Frame{P.internFunction(P.Locations[Id].Address)});
}

Profile summed(Profile P) {
  sumEqualContexts(P, FrameEquality::Compiler, 1);
  return P;
}

std::string indexedBytes(const Profile &P, const IndexedOptions &Options) {
  Diagnostics Quiet;
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  if (Error Failure = writeIndexed(P, Options, OS, Quiet))
    throw std::runtime_error(llvm::toString(std::move(Failure)));
  return Bytes;
}

std::string yamlText(const Profile &P, const YamlOptions &Options) {
  Diagnostics Quiet;
  std::string Text;
  auto Append = [&](ArrayRef<StringRef> Pieces) {
    for (StringRef Piece : Pieces)
      Text += Piece;
    return true;
  };
  printYaml(P, Options, Append, Quiet);
  return Text;
}

} // namespace memprof::detail
