// Indexed profiles, read whole and on demand.
#include "Exercise.h"

#include "Formats/Indexed/Container.h"
#include "Formats/Indexed/IndexedReader.h"
#include "Model/Guid.h"

using namespace memprof::detail;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  if (!isIndexed(Bytes))
    return -1;

  std::vector<uint64_t> Wanted = {0, guidOf("main"), UINT64_MAX};
  if (auto P =
          llvm::expectedToOptional(readIndexed(Bytes, {.Wanted = &Wanted})))
    require(P->RecordFunctions.size() <= Wanted.size(),
            "only wanted records are read");
  exerciseProfile(fileOf(Data, Size));
  return 0;
}
