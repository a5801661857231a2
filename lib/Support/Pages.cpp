#include "Support/Pages.h"

#include "llvm/Support/Process.h"

#include <sys/mman.h>

namespace memprof::detail {

void releasePages(llvm::StringRef Part) {
  size_t Before = reinterpret_cast<uintptr_t>(Part.data()) %
                  llvm::sys::Process::getPageSizeEstimate();
  madvise(const_cast<char *>(Part.data() - Before), Before + Part.size(),
          MADV_DONTNEED);
}

} // namespace memprof::detail
