#include "Binary/MiniDebugInfo.h"

#include "llvm/Support/ErrorHandling.h"

#include <lzma.h>

namespace memprof::detail {

/// The dictionary of `xz -9` takes 64 MiB.
static constexpr uint64_t MaxDecoderMemory = uint64_t{256} << 20;
/// objcopy may leave megabytes of padding in the file, which shrink to nothing.
static constexpr uint64_t Allowance = uint64_t{64} << 20;

static Expected<std::string> unxz(StringRef Bytes) {
  lzma_stream Stream{};
  std::unique_ptr<lzma_stream, decltype(&lzma_end)> Closer(&Stream, lzma_end);
  lzma_ret Status =
      lzma_stream_decoder(&Stream, MaxDecoderMemory, LZMA_CONCATENATED);
  Stream.next_in = Bytes.bytes_begin();
  Stream.avail_in = Bytes.size();
  std::string Out;
  while (Status == LZMA_OK) {
    if (Out.size() > Allowance + 100 * Bytes.size())
      return fail("its {0} bytes of xz data expand to more than {1}",
                  Bytes.size(), Out.size());
    Out.resize(Stream.total_out + std::max<size_t>(Out.size() / 2, 1 << 16));
    Stream.next_out = reinterpret_cast<uint8_t *>(&Out[Stream.total_out]);
    Stream.avail_out = Out.size() - Stream.total_out;
    Status = lzma_code(&Stream, LZMA_FINISH);
    Out.resize(Stream.total_out);
  }
  if (Status == LZMA_MEM_ERROR)
    llvm::report_bad_alloc_error("xz");
  if (Status != LZMA_STREAM_END)
    return fail("byte offset {0}: bad xz data", Stream.total_in);
  return Out;
}

Expected<std::shared_ptr<ElfFile>>
readMiniDebugInfo(const ElfSection &Section) {
  Expected<std::string> Packed = contentsOf(Section);
  Expected<std::string> Bytes = Packed ? unxz(*Packed) : Packed.takeError();
  if (!Bytes)
    return inFile(Section.Name, Bytes.takeError());
  return ElfFile::create(Section.Name,
                         llvm::MemoryBuffer::getMemBufferCopy(*Bytes));
}

} // namespace memprof::detail
