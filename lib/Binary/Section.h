// The contents of an ELF section, however they are compressed.
#pragma once

#include "Support/Error.h"

#include <cstdlib>
#include <memory>
#include <optional>

namespace memprof::detail {

/// Debug info shrinks about fivefold. Memory is set aside for what a header
/// claims, so it may not claim more than this many times its size.
inline constexpr uint64_t MaxSectionRatio = 2000;

struct ElfSection {
  std::string Name; ///< ".debug_x" also for ".zdebug_x".
  /// As in the file, less any compression header.
  StringRef Stored;
  uint64_t Size = 0;
  /// One of ELFCOMPRESS_*, if it is compressed.
  std::optional<uint32_t> Method;
};

/// The error of a section that cannot be decompressed.
struct DecompressionError
    : llvm::ErrorInfo<DecompressionError, llvm::StringError> {
  using ErrorInfo::ErrorInfo;
  static inline char ID = 0;
};

/// Decompresses a section when asked, and only as far as asked.
class SectionReader {
public:
  explicit SectionReader(ElfSection Section);
  ~SectionReader();

  /// Returns the whole section. Its address never changes, and the bytes from
  /// reached() on are still zero.
  StringRef bytes() const { return Bytes; }
  uint64_t reached() const { return Reached; }
  const ElfSection &section() const { return Section; }

  /// Makes the bytes before \p End ready. Other threads may meanwhile read
  /// those that were ready before. Fails once, and gets no further afterwards.
  Error reach(uint64_t End = UINT64_MAX);

  /// Faults in the memory that reach(End) will write. Another thread may run
  /// this beside reach(), and it changes no data. Without it, the median time
  /// of the benchmark's zlib-merge is 12% longer.
  void prefault(uint64_t End) const;

private:
  /// libdeflate is three times as fast as zlib, but cannot stop half way.
  bool prefersAll(uint64_t End) const { return End >= Bytes.size() / 3; }
  struct Stream;
  Error expandAll();
  Error inflateTo(uint64_t End);

  ElfSection Section;
  std::unique_ptr<char, void (*)(void *)> Buffer{nullptr, std::free};
  StringRef Bytes;
  uint64_t Reached = 0;
  bool Failed = false;
  std::unique_ptr<Stream> Zlib;
};

/// The contents of a section that is read once.
Expected<std::string> contentsOf(const ElfSection &Section);

} // namespace memprof::detail
