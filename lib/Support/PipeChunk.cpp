#include "Support/PipeChunk.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/ErrorHandling.h"

#include <algorithm>

#include <sys/mman.h>

namespace memprof::detail {

PipeChunk::PipeChunk()
    : Mapping(mmap(nullptr, 2 * Size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (Mapping == MAP_FAILED)
    llvm::report_bad_alloc_error("cannot map a buffer for the output");
  Begin = static_cast<char *>(Mapping) +
          llvm::offsetToAlignedAddr(Mapping, llvm::Align(Size));
  madvise(Begin, Size, MADV_HUGEPAGE);
}

PipeChunk::~PipeChunk() { munmap(Mapping, 2 * Size); }

llvm::StringRef PipeChunk::append(llvm::StringRef Text) {
  llvm::StringRef Fits = Text.take_front(Size - Used);
  std::ranges::copy(Fits, Begin + Used);
  Used += Fits.size();
  return Text.drop_front(Fits.size());
}

} // namespace memprof::detail
