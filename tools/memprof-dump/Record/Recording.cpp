#include "Record/Recording.h"

#include "Formats/Raw/RawFormat.h"
#include "Support/InputFile.h"
#include "Support/OutputFile.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memprof::detail {

static Error checkEmpty(StringRef Path) {
  Expected<std::vector<std::string>> Entries = listDirectory(Path);
  if (!Entries)
    return Entries.takeError();
  if (!Entries->empty())
    return fail("{0}: the directory is not empty, and a recording replaces "
                "nothing; remove it, or name another with -o",
                Path);
  return Error::success();
}

Expected<Recording> Recording::create(StringRef Path) {
  while (Path.size() > 1 && Path.ends_with("/"))
    Path = Path.drop_back();
  Recording Self;
  std::error_code Cause;
  unsigned Number = 0;
  do {
    Self.Name =
        Path.empty() ? formatStr("memprof-run-{0}", ++Number) : Path.str();
    Cause = fs::create_directories(Self.Name, /*IgnoreExisting=*/false,
                                   fs::all_all);
  } while (Path.empty() && Cause == std::errc::file_exists);
  Self.IsNew = !Cause;
  if (Cause && Cause != std::errc::file_exists)
    return inFile(Self.Name, Cause);
  if (Error Err = checkEmpty(Self.Name))
    return Err;

  llvm::SmallString<256> Real;
  if (Cause = fs::access(Self.Name, fs::AccessMode::Write); Cause)
    return inFile(Self.Name, Cause);
  if (Cause = fs::real_path(Self.Name, Real); Cause)
    return inFile(Self.Name, Cause);
  Self.Directory = Real.str();
  // Options cannot hold a quote, and runtimes differ on what % means. This
  // other name lasts as long as we do.
  if (Real.find_first_of("%\"") != StringRef::npos)
    Self.Directory = formatStr("/proc/{0}/fd/{1}", getpid(),
                               open(Real.c_str(), O_PATH | O_CLOEXEC));
  return Self;
}

std::string Recording::profilePrefix() const {
  return joinPath(Directory, ProfileStem);
}

std::string Recording::optionsFile() const {
  return joinPath(Directory, ".options");
}

std::string Recording::profileOf(pid_t Id) const {
  return formatStr("{0}.{1}", profilePrefix(), Id);
}

/// Whether \p Path is gone, or was an empty file and is gone now.
static bool removeIfEmpty(const std::string &Path) {
  uint64_t Size = 0;
  return fs::file_size(Path, Size) || (!Size && !fs::remove(Path));
}

std::string Recording::vacateProfileOf(pid_t Id) const {
  std::string Path = profileOf(Id);
  // A process may have the file open and be about to write, so it is renamed
  // even if it is empty.
  std::string Other = Path;
  for (unsigned Number = 1; fs::exists(Other); ++Number)
    Other = formatStr("{0}.{1}", Path, Number);
  rename(Path.c_str(), Other.c_str());
  return Path;
}

/// The sound dumps among \p Bytes, each of which is visited.
static std::vector<StringRef>
wholeDumps(StringRef Bytes, llvm::function_ref<void(const RawDump &)> Visit) {
  constexpr size_t SizeOffset = 16;
  std::vector<StringRef> Dumps;
  for (size_t At = findRawMagic(Bytes);
       At != StringRef::npos && Bytes.size() - At >= raw::HeaderSize;) {
    StringRef Dump = Bytes.substr(
        At, llvm::support::endian::read64le(Bytes.data() + At + SizeOffset));
    bool Sound = !Dump.empty() &&
                 llvm::expectedToOptional(readRawDumps(Dump, Visit)) == 0;
    if (Sound)
      Dumps.push_back(Dump);
    At = findRawMagic(Bytes, At + (Sound ? Dump.size() : 1));
  }
  return Dumps;
}

/// Why \p Bytes are not just dumps.
static std::string describeRest(StringRef Bytes) {
  if (findRawMagic(Bytes) != StringRef::npos)
    if (Expected<uint64_t> Read = readRawDumps(Bytes, [](const RawDump &) {});
        !Read)
      return llvm::toString(Read.takeError());
  if (findRawMagic(Bytes) == 0)
    return "the runtime wrote messages after its profile";
  return formatStr("the runtime says \"{0}\"",
                   Bytes.ltrim().split('\n').first.take_front(200));
}

Expected<size_t>
Recording::collect(const std::set<std::string> &Busy,
                   llvm::function_ref<void(const RawDump &)> Visit,
                   Diagnostics &Diag) const {
  Expected<std::vector<std::string>> Entries = listDirectory(Directory);
  if (!Entries)
    return Entries.takeError();
  size_t Count = 0;
  for (const std::string &Path : *Entries) {
    StringRef File = path::filename(Path);
    if (!File.starts_with(ProfileStem) || removeIfEmpty(Path) ||
        Busy.contains(Path))
      continue;
    Expected<FileBytes> Bytes = readFile(Path);
    if (!Bytes)
      return Bytes.takeError();
    StringRef Whole = (*Bytes)->getBuffer();
    std::vector<StringRef> Dumps = wholeDumps(Whole, Visit);
    Count += !Dumps.empty();
    size_t Rest = Whole.size();
    for (StringRef Dump : Dumps)
      Rest -= Dump.size();
    if (!Rest)
      continue;

    if (std::error_code Cause =
            fs::rename(Path, joinPath(Directory, "." + File)))
      return inFile(Path, Cause);
    Diag.warning(formatStr("{0}: {1}\nkept {2}; the file as it was is now {3}",
                           joinPath(Name, File), describeRest(Whole),
                           countOf(Dumps.size(), "whole dump"),
                           joinPath(Name, "." + File)));
    if (!Dumps.empty())
      if (Error Err = writeFile(Path, [&](OutputFile &Out) {
            Out.writePieces(Dumps);
            return Error::success();
          }))
        return Err;
  }
  return Count;
}

void Recording::abandon() const {
  if (IsNew)
    rmdir(Name.c_str());
}

} // namespace memprof::detail
