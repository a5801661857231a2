#include "Binary/LoaderCache.h"

#include "Support/ByteReader.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <functional>

namespace memprof::detail {

namespace {
/// In both formats, the number of entries follows the magic string. An entry
/// starts with three 32-bit words: flags, and the offsets of its name and path.
struct CacheFormat {
  StringRef Magic;
  uint64_t CountOffset;
  uint64_t HeaderSize;
  uint64_t EntrySize;
};
constexpr CacheFormat OldCache{"ld.so-1.7.0", 12, 16, 12};
constexpr CacheFormat NewCache{"glibc-ld.so.cache1.1", 20, 48, 24};
} // namespace

/// The entries of the table at the start of \p Bytes, or nothing.
static StringRef cacheTable(StringRef Bytes, const CacheFormat &Format) {
  ByteReader In(Bytes);
  In.seek(Format.CountOffset);
  uint64_t Count = In.read<uint32_t>("the count");
  In.seek(Format.HeaderSize);
  return Bytes.starts_with(Format.Magic)
             ? In.bytes(Count * Format.EntrySize, "the entries")
             : StringRef();
}

std::vector<CachedLibrary> readLoaderCache(StringRef Bytes) {
  // The strings of the old format follow its table. Before glibc 2.32, ldconfig
  // put a whole cache of the new format there, whose offsets start at itself.
  uint64_t EntrySize = OldCache.EntrySize;
  StringRef Table = cacheTable(Bytes, OldCache);
  uint64_t OldEnd = Table.empty() ? 0 : OldCache.HeaderSize + Table.size();
  StringRef Strings = Bytes.substr(OldEnd);
  if (StringRef New = Bytes.substr(llvm::alignTo(OldEnd, 8));
      New.starts_with(NewCache.Magic)) {
    EntrySize = NewCache.EntrySize;
    Table = cacheTable(New, NewCache);
    Strings = New;
  }

  std::vector<CachedLibrary> Libraries;
  for (; !Table.empty(); Table = Table.drop_front(EntrySize)) {
    auto StringAt = [&](size_t Field) {
      return Strings
          .substr(llvm::support::endian::read32le(Table.data() + Field))
          .split('\0')
          .first;
    };
    CachedLibrary Entry{StringAt(4), StringAt(8), {}};
    auto [Parent, Last] = llvm::sys::path::parent_path(Entry.Path).rsplit('/');
    if (Parent.ends_with("/glibc-hwcaps"))
      Entry.Level = Last;
    if (!Entry.Name.empty() && !Entry.Path.empty())
      Libraries.push_back(Entry);
  }
  std::ranges::stable_sort(Libraries, std::greater(), &CachedLibrary::Level);
  return Libraries;
}

} // namespace memprof::detail
