#include "Symbolize/Gsym/GsymReader.h"

#include "Support/CrashGuard.h"
#include "Support/InputFile.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/GSYM/GsymReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace gsym = llvm::gsym;
namespace path = llvm::sys::path;

namespace memprof::detail {

std::map<uint64_t, std::string> gsymSegments(StringRef Prefix) {
  StringRef Directory = path::parent_path(Prefix);
  std::string Stem = path::filename(Prefix).str() + "-0x";
  std::map<uint64_t, std::string> Segments;
  if (auto Entries = llvm::expectedToOptional(
          listDirectory(Directory.empty() ? "." : Directory)))
    for (const std::string &Entry : *Entries) {
      StringRef Suffix = path::filename(Entry);
      uint64_t Address = 0;
      if (Suffix.consume_front(Stem) && llvm::to_integer(Suffix, Address, 16))
        Segments[Address] = Prefix.str() + "-0x" + Suffix.str();
    }
  return Segments;
}

GsymSet::GsymSet() = default;
GsymSet::GsymSet(GsymSet &&) noexcept = default;
GsymSet::~GsymSet() = default;

Expected<GsymSet> GsymSet::create(StringRef Path) {
  GsymSet Set;
  Set.Path = Path;
  Set.Segmented = !llvm::sys::fs::exists(Path);
  if (Set.Segmented)
    Set.Files = gsymSegments(Path);
  else
    Set.Files[0] = Path;
  if (Set.Files.empty())
    return fail("{0}: no such GSYM file, and no segments called {0}-0x...",
                Path);
  return Set;
}

static Expected<gsym::GsymReader> openGsym(StringRef Path) {
  Expected<FileBytes> File = readFile(Path);
  if (!File)
    return File.takeError();
  StringRef Bytes = (*File)->getBuffer();
  bool Big = Bytes.starts_with("GSYM");
  if (Bytes.size() < 6 || !(Big || Bytes.starts_with("MYSG")))
    return fail(Remedy::WriteGsym, "{0}: not a GSYM file", Path);
  // Another version has another header, which LLVM would call damaged.
  unsigned Version = llvm::support::endian::read16(
      Bytes.data() + 4, Big ? llvm::endianness::big : llvm::endianness::little);
  if (Version != gsym::GSYM_VERSION)
    return fail(Remedy::WriteGsym,
                "{0}: expected GSYM version {1}, found version {2}", Path,
                gsym::GSYM_VERSION, Version);
  auto Reader = llvm::sys::fs::is_regular_file(Path)
                    ? gsym::GsymReader::openFile(Path)
                    : gsym::GsymReader::copyBuffer(Bytes);
  if (!Reader)
    return fail("{0}: damaged or truncated GSYM file: {1}", Path,
                llvm::toString(Reader.takeError()));
  return Reader;
}

Expected<const gsym::GsymReader *> GsymSet::readerFor(uint64_t Address) {
  auto File = Files.upper_bound(Address);
  if (File != Files.begin())
    --File;
  std::unique_ptr<gsym::GsymReader> &Reader = Readers[File->first];
  if (Reader)
    return Reader.get();

  Expected<gsym::GsymReader> Opened = openGsym(File->second);
  if (!Opened)
    return Opened.takeError();
  const gsym::Header &Header = Opened->getHeader();
  std::string Id =
      llvm::toHex(ArrayRef(Header.UUID, Header.UUIDSize), /*LowerCase=*/true);
  if (Uuid && *Uuid != Id)
    return fail("{0}: this GSYM segment has UUID {1}, but another of its set "
                "has {2}: they are from different builds",
                File->second, Id, *Uuid);
  Uuid = Id;
  Reader = std::make_unique<gsym::GsymReader>(std::move(*Opened));
  return Reader.get();
}

Expected<std::string> GsymSet::uuid(uint64_t Address) {
  if (!Uuid)
    if (Error Failure = readerFor(Address).takeError())
      return Failure;
  return Uuid.value_or("");
}

/// Whether \p Address lies before or after all the functions of a segment.
static bool liesOutside(const gsym::GsymReader &Reader, uint64_t Address) {
  uint32_t Count = Reader.getNumAddresses();
  return !Count || Address < Reader.getAddress(0) ||
         Address > Reader.getAddress(Count - 1);
}

Error GsymSet::resolve(Batch &Work) {
  std::vector<std::string> Uncovered;
  for (size_t I = 0; I < Work.Addresses.size(); ++I) {
    Answer &A = Work.Answers[I];
    uint64_t Address = Work.Addresses[I];
    if (A.named())
      continue;
    auto Reader = readerFor(Address);
    if (!Reader)
      return Reader.takeError();
    std::optional<gsym::LookupResult> Result;
    if (Error Failure = guardAgainstFaults(Path, 0, [&] {
          Result = llvm::expectedToOptional((*Reader)->lookup(Address));
          return Error::success();
        }))
      return inFile(Path, std::move(Failure));
    if (!Result) {
      if (Segmented && liesOutside(**Reader, Address))
        Uncovered.push_back(formatStr("{0:x}", Address));
      continue;
    }
    if (Result->Locations.empty() || Result->Locations[0].Name.empty())
      continue;
    A.From = Origin::Gsym;
    A.Frames.clear();
    for (const gsym::SourceLocation &Place : Result->Locations)
      A.Frames.push_back(
          {Place.Name.str(), joinPath(Place.Dir, Place.Base), Place.Line});
  }
  if (!Uncovered.empty())
    Work.Problems.push_back(formatStr(
        "{0}: no segment holds {1} ({2}); a segment {0}-0x... may be "
        "missing",
        Path, countOf(Uncovered.size(), "address"), listOf(Uncovered)));
  return Error::success();
}

} // namespace memprof::detail
