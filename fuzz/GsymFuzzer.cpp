// GSYM headers, tables and functions.
#include "Exercise.h"

#include "Symbolize/Gsym/GsymFile.h"

#include "llvm/Support/Endian.h"

using namespace memprof::detail;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto File =
      llvm::expectedToOptional(GsymFile::create("input", fileOf(Data, Size)));
  if (!File)
    return 0;

  uint64_t Base = llvm::support::endian::read64le(Data + 8);
  Batch Work;
  for (uint64_t At = 0; At < 1024; At += 3)
    Work.Addresses.push_back(Base + At);
  std::ranges::sort(Work.Addresses);
  Work.Answers.resize(Work.Addresses.size());
  llvm::consumeError(File->resolve(Work.Addresses, Work.Answers, *Work.Strings,
                                   /*Threads=*/1));
  for (const Answer &A : Work.Answers)
    require(!A.named() || (!A.Frames.front().Function.empty() &&
                           A.Frames.size() <= MaxGsymDepth + 1),
            "a named answer has a name, and a bounded chain");
  return 0;
}
