#include "Exercise.h"

#include "Formats/Indexed/IndexedReader.h"
#include "Formats/Indexed/IndexedWriter.h"
#include "Formats/ProfileFile.h"
#include "Formats/Yaml/YamlPrinter.h"
#include "Model/Sum.h"

namespace memprof::detail {

FileBytes fileOf(const uint8_t *Data, size_t Size) {
  return llvm::MemoryBuffer::getMemBufferCopy(
      StringRef(reinterpret_cast<const char *>(Data), Size), "input");
}

void require(bool Holds, const char *Claim) {
  if (!Holds)
    llvm::reportFatalInternalError(Claim);
}

static std::optional<std::string> indexedBytes(const Profile &P,
                                               unsigned Version) {
  Diagnostics Quiet;
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  if (llvm::errorToBool(writeIndexed(P, {Version, true}, OS, Quiet)))
    return std::nullopt;
  return Bytes;
}

void exerciseProfile(FileBytes File) {
  Diagnostics Quiet;
  // The size picks the version to write, so that mutations try them all.
  unsigned Version = std::array{0, 2, 3, 4}[File->getBufferSize() % 4];
  auto Opened = llvm::expectedToOptional(ProfileFile::create(std::move(File)));
  if (!Opened)
    return;
  auto P = llvm::expectedToOptional(Opened->read({}, Quiet));
  if (!P)
    return;

  // In place of a symbolizer, each address becomes a function of its own.
  for (LocationId Id : P->Locations.ids())
    if (P->framesOf(Id).empty())
      P->setFrames(Id, Frame{P->internFunction(P->Locations[Id].Address)});
  size_t Pieces = 0;
  printYaml(
      *P, {},
      [&](ArrayRef<StringRef> Text) { return (Pieces += Text.size()) < 10000; },
      Quiet);

  sumEqualContexts(*P, FrameEquality::Compiler, 1);
  std::optional<std::string> Written = indexedBytes(*P, Version);
  if (!Written)
    return;
  auto Again = llvm::expectedToOptional(readIndexed(*Written, Quiet));
  require(Again.has_value(), "what we write, we read");
  sumEqualContexts(*Again, FrameEquality::Compiler, 1);
  require(indexedBytes(*Again, Version) == Written,
          "merging again changes nothing");
}

} // namespace memprof::detail
