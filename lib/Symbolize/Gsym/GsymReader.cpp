#include "Symbolize/Gsym/GsymReader.h"

#include "Binary/BinaryFinder.h"
#include "Support/InputFile.h"
#include "Support/Text.h"
#include "Symbolize/Gsym/GsymFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

Expected<GsymSet> GsymSet::create(StringRef Path, BinaryFinder &Finder) {
  GsymSet Set;
  Set.Finder = &Finder;
  Set.Path = Path;
  Set.Segmented = !llvm::sys::fs::exists(Path);
  if (Set.Segmented)
    Set.Files = gsymSegments(Path);
  else
    Set.Files[0] = Path;
  if (Set.Files.empty())
    return fail("{0}: no such GSYM file, and no segments called {0}-0x...",
                Path);
  // A segment that this profile does not need is still a part of the input.
  for (const auto &[Address, Name] : Set.Files)
    Finder.diagnostics().input(Name);
  return Set;
}

GsymSet::Segment GsymSet::segmentOf(uint64_t Address) const {
  auto After = Files.upper_bound(Address);
  return After == Files.begin() ? After : std::prev(After);
}

Expected<GsymFile *> GsymSet::open(Segment Which) {
  const auto &[Address, Name] = *Which;
  std::unique_ptr<GsymFile> &Known = Opened[Address];
  if (Known)
    return Known.get();
  Expected<llvm::MemoryBufferRef> Bytes = Finder->readSymbolFile(Name);
  Expected<GsymFile> File =
      Bytes ? GsymFile::create(Name,
                               llvm::MemoryBuffer::getMemBuffer(
                                   *Bytes, /*RequiresNullTerminator=*/false))
            : Bytes.takeError();
  if (!File)
    return File.takeError();
  if (Uuid && *Uuid != File->uuid())
    return fail("{0}: this GSYM segment has UUID {1}, but another of its set "
                "has {2}: they are from different builds",
                Name, File->uuid(), *Uuid);
  Uuid = File->uuid();
  Known = std::make_unique<GsymFile>(std::move(*File));
  return Known.get();
}

Expected<std::string> GsymSet::uuid(uint64_t Address) {
  if (!Uuid)
    if (Error Err = open(segmentOf(Address)).takeError())
      return Err;
  return Uuid.value_or("");
}

Error GsymSet::resolve(Batch &Work, unsigned Threads) {
  std::vector<std::string> Uncovered;
  for (size_t First = 0, Last = 0; First < Work.Addresses.size();
       First = Last) {
    auto Which = segmentOf(Work.Addresses[First]);
    auto Next = std::next(Which);
    Last = Next == Files.end() ? Work.Addresses.size()
                               : Work.within(0, Next->first).second;
    auto Addresses = ArrayRef(Work.Addresses).slice(First, Last - First);
    auto Answers =
        llvm::MutableArrayRef(Work.Answers).slice(First, Last - First);
    if (std::ranges::all_of(Answers, &Answer::named))
      continue;
    Expected<GsymFile *> File = open(Which);
    if (Error Err =
            File ? (*File)->resolve(Addresses, Answers, *Work.Strings, Threads)
                 : File.takeError())
      return Err;
    for (auto [Address, A] : llvm::zip(Addresses, Answers))
      if (Segmented && !A.named() && (*File)->isBeyond(Address))
        Uncovered.push_back(formatStr("{0:x}", Address));
  }
  if (!Uncovered.empty())
    Work.Problems.push_back(formatStr(
        "{0}: no segment holds {1} ({2}); a segment {0}-0x... may be "
        "missing",
        Path, countOf(Uncovered.size(), "address"), listOf(Uncovered)));
  return Error::success();
}

} // namespace memprof::detail
