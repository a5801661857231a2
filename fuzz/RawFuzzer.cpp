// Raw profiles, plain or gzip.
#include "Exercise.h"

#include "Formats/Raw/RawReader.h"
#include "Formats/Yaml/YamlPrinter.h"

using namespace memprof::detail;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  auto Skipped =
      llvm::expectedToOptional(readRawDumps(Bytes, [](const RawDump &Dump) {
        printRawYaml(Dump, [](ArrayRef<StringRef>) { return true; });
      }));
  require(Skipped.value_or(0) <= Size, "no more is skipped than there is");
  exerciseProfile(fileOf(Data, Size));
  return 0;
}
