#include "Binary/Section.h"

#include "Support/LargeVector.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/MemAlloc.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <sys/mman.h>
#include <zlib.h>

namespace elf = llvm::ELF;

namespace memprof::detail {

struct SectionReader::Stream : z_stream {
  Stream() : z_stream() {
    if (inflateInit(this) != Z_OK)
      llvm::report_bad_alloc_error("zlib");
  }
  ~Stream() { inflateEnd(this); }
};

SectionReader::SectionReader(ElfSection From) : Section(std::move(From)) {
  if (!Section.Method) {
    Bytes = Section.Stored;
    Reached = Bytes.size();
    return;
  }
  // A large block takes memory only where it is written.
  Buffer.reset(static_cast<char *>(llvm::safe_calloc(Section.Size, 1)));
  Bytes = {Buffer.get(), Section.Size};
}

SectionReader::~SectionReader() = default;

Error SectionReader::expandAll() {
  preferHugePages(Buffer.get(), Bytes.size());
  size_t Size = Bytes.size();
  if (Section.Method == elf::ELFCOMPRESS_ZSTD) {
    if (!llvm::compression::zstd::isAvailable())
      return fail("it is compressed with zstd, which this LLVM lacks");
    if (Error Err = llvm::compression::zstd::decompress(
            llvm::arrayRefFromStringRef(Section.Stored),
            reinterpret_cast<uint8_t *>(Buffer.get()), Size))
      return fail("bad zstd data: {0}", llvm::toString(std::move(Err)));
  } else if (Section.Method == elf::ELFCOMPRESS_ZLIB) {
    std::unique_ptr<libdeflate_decompressor,
                    decltype(&libdeflate_free_decompressor)>
        Inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!Inflater)
      llvm::report_bad_alloc_error("libdeflate");
    if (libdeflate_zlib_decompress(Inflater.get(), Section.Stored.data(),
                                   Section.Stored.size(), Buffer.get(),
                                   Bytes.size(), &Size) != LIBDEFLATE_SUCCESS)
      return fail("bad zlib data");
  } else {
    return fail("it is compressed by method {0}, but only zlib (1) and zstd "
                "(2) are known",
                Section.Method.value_or(0));
  }
  if (Size != Bytes.size())
    return fail("expected {0} bytes, found {1}", Bytes.size(), Size);
  Reached = Size;
  return Error::success();
}

Error SectionReader::inflateTo(uint64_t End) {
  if (!Zlib)
    Zlib = std::make_unique<Stream>();
  constexpr uint64_t Step = 128 << 10;
  while (Reached < End) {
    StringRef Rest = Section.Stored.substr(Zlib->total_in, Step);
    Zlib->next_in = Rest.bytes_begin();
    Zlib->avail_in = Rest.size();
    Zlib->next_out = reinterpret_cast<Bytef *>(Buffer.get() + Reached);
    Zlib->avail_out = std::min(Step, Bytes.size() - Reached);
    int Status = inflate(Zlib.get(), Z_NO_FLUSH);
    if (Status == Z_MEM_ERROR)
      llvm::report_bad_alloc_error("zlib");
    if (Status != Z_OK &&
        (Status != Z_STREAM_END || Zlib->total_out != Bytes.size()))
      return fail("bad zlib data");
    Reached = Zlib->total_out;
  }
  return Error::success();
}

Error SectionReader::reach(uint64_t End) {
  End = std::min<uint64_t>(End, Bytes.size());
  if (End <= Reached || Failed)
    return Error::success();
  bool Partly =
      Section.Method == elf::ELFCOMPRESS_ZLIB && (Reached || !prefersAll(End));
  Error Err = Partly ? inflateTo(End) : expandAll();
  if (!Err)
    return Error::success();
  Failed = true;
  return llvm::make_error<DecompressionError>(
      formatStr("cannot decompress section {0}: {1}", Section.Name,
                llvm::toString(std::move(Err))),
      llvm::inconvertibleErrorCode());
}

void SectionReader::prefault([[maybe_unused]] uint64_t End) const {
#ifdef MADV_POPULATE_WRITE
  constexpr size_t Step = size_t{2} << 20;
  void *Block = Buffer.get();
  size_t Size = Bytes.size();
  if (!Block || !prefersAll(End) || !std::align(Step, Step, Block, Size))
    return;
  preferHugePages(Buffer.get(), Bytes.size());
  // Work in steps, since each madvise call holds a kernel lock that other
  // threads need.
  for (size_t At = 0; At + Step <= Size; At += Step)
    madvise(static_cast<char *>(Block) + At, Step, MADV_POPULATE_WRITE);
#endif
}

Expected<std::string> contentsOf(const ElfSection &Section) {
  SectionReader Reader(Section);
  if (Error Err = Reader.reach())
    return Err;
  return Reader.bytes().str();
}

} // namespace memprof::detail
