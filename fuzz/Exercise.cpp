#include "Exercise.h"

#include "MemoryLoad.h"

namespace memprof::detail {

FileBytes fileOf(const uint8_t *Data, size_t Size) {
  return llvm::MemoryBuffer::getMemBufferCopy(
      StringRef(reinterpret_cast<const char *>(Data), Size), "input");
}

void require(bool Holds, const char *Claim) {
  if (!Holds)
    llvm::reportFatalInternalError(Claim);
}

static std::optional<std::string> merged(const std::string &File,
                                         unsigned Version) {
  auto Sum = llvm::expectedToOptional(MemoryLoad(File).run(loadForMerge));
  return Sum ? llvm::expectedToOptional(indexedBytes(*Sum, {Version, true}))
             : std::nullopt;
}

void exerciseProfile(FileBytes File) {
  std::string Bytes = File->getBuffer().str();
  if (auto Shown = llvm::expectedToOptional(MemoryLoad(Bytes).run(loadForShow)))
    yamlText(*Shown, /*Limit=*/100000);
  // The size picks the version to write, so that mutations try them all.
  unsigned Version = std::array{0, 2, 3, 4}[Bytes.size() % 4];
  if (std::optional<std::string> Written = merged(Bytes, Version))
    require(merged(*Written, Version) == Written,
            "merging again changes nothing");
}

} // namespace memprof::detail
