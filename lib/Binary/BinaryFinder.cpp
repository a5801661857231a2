#include "Binary/BinaryFinder.h"

#include "Binary/CallEvidence.h"
#include "Binary/DirectoryScan.h"
#include "Binary/ModuleMatch.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <numeric>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memprof::detail {

using ElfPtr = std::shared_ptr<ElfFile>;

/// The file with better symbols; on a tie, the first.
static ElfPtr better(const ElfPtr &First, const ElfPtr &Second) {
  return !First || (Second && Second->quality() > First->quality()) ? Second
                                                                    : First;
}

static bool hasDwarf(const ElfPtr &File) { return File && File->HasDwarf; }

Expected<std::unique_ptr<BinaryFinder>>
BinaryFinder::create(const SearchOptions &Options, unsigned Threads,
                     Diagnostics &Diag) {
  std::unique_ptr<BinaryFinder> Self(new BinaryFinder(Options, Threads, Diag));
  for (const std::string &Path : Options.Binaries) {
    ElfPtr &File = Self->Opened[Path];
    if (File)
      continue;
    if (Error Failure = ElfFile::open(Path).moveInto(File))
      return Failure;
    Self->Named.push_back(File);
  }
  for (const auto *List : {&Options.BinaryPaths, &Options.DebugDirectories})
    for (const std::string &Directory : *List)
      if (!fs::is_directory(Directory))
        Diag.warning(formatStr("{0}: no such directory to search", Directory));
  if (Options.UseDebuginfod)
    if (Error Failure = Debuginfod::connect().moveInto(Self->Servers))
      return Failure;
  return Self;
}

void BinaryFinder::setNearbyDirectories(std::vector<std::string> Directories) {
  if (Directories != Nearby)
    Scanned.reset();
  Nearby = std::move(Directories);
}

const std::vector<ElfHeaders> &BinaryFinder::scanned() {
  if (!Scanned)
    Scanned = scanDirectories(Options.BinaryPaths, Nearby, Threads);
  return *Scanned;
}

ElfPtr BinaryFinder::openOnce(const std::string &Path) {
  auto [It, IsNew] = Opened.try_emplace(Path);
  if (IsNew && fs::is_regular_file(Path))
    if (Error Failure = ElfFile::open(Path).moveInto(It->second))
      Diag.warning(llvm::toString(std::move(Failure)));
  return It->second;
}

std::vector<std::string> BinaryFinder::debugDirectories() const {
  if (Options.DebugDirectories.empty())
    return {"/usr/lib/debug"};
  return Options.DebugDirectories;
}

std::vector<std::string> BinaryFinder::splitDirectories() const {
  std::vector<std::string> Directories = debugDirectories();
  llvm::append_range(Directories, Options.BinaryPaths);
  return Directories;
}

/// The best file with this id among the named binaries and in the directories.
ElfPtr BinaryFinder::findByBuildId(const std::string &BuildId) {
  ElfPtr Best;
  for (const ElfPtr &File : Named)
    if (File->BuildId == BuildId) {
      Used.insert(File.get());
      Best = better(Best, File);
    }
  if (hasDwarf(Best))
    return Best;
  const ElfHeaders *Found = nullptr;
  for (const ElfHeaders &File : scanned())
    if (File.BuildId == BuildId &&
        (!Found || File.quality() > Found->quality()))
      Found = &File;
  return Found ? better(Best, openOnce(Found->Path)) : Best;
}

/// The file that gives a module its name and its neighbours: the one named,
/// else the executable itself rather than its debug file.
ElfPtr BinaryFinder::findImage(const std::string &BuildId) {
  for (const ElfPtr &File : Named)
    if (File->BuildId == BuildId)
      return File;
  ElfPtr Best = findByBuildId(BuildId);
  auto HasCode = [](const ElfHeaders &File) {
    return !File.Code.empty() && File.Code.front().FileOffset;
  };
  if (Best && !HasCode(*Best))
    for (const ElfHeaders &File : scanned())
      if (File.BuildId == BuildId && HasCode(File))
        if (ElfPtr Image = openOnce(File.Path))
          return Image;
  return Best;
}

/// Asks the places that are addressed by build id.
ElfPtr BinaryFinder::searchByBuildId(const std::string &BuildId) {
  auto Checked = [&](const std::string &Path) {
    ElfPtr File = openOnce(Path);
    if (!File || File->BuildId == BuildId)
      return File;
    Diag.warning(
        File->BuildId.empty()
            ? formatStr("{0}: ignored, as it has no build id", Path)
            : formatStr("{0}: ignored, as its build id is {1} and not {2}",
                        Path, File->BuildId, BuildId));
    return ElfPtr();
  };
  ElfPtr Best;
  for (const std::string &Directory : debugDirectories())
    if (!hasDwarf(Best))
      Best = better(Best, Checked(buildIdPath(Directory, BuildId, ".debug")));
  if (hasDwarf(Best) || !Servers)
    return Best;
  Expected<std::string> Fetched = Servers->fetch(BuildId);
  if (Fetched)
    return Fetched->empty() ? Best : better(Best, Checked(*Fetched));
  Diag.warning(formatStr("{0}, while asking for {1}",
                         llvm::toString(Fetched.takeError()), BuildId));
  return Best;
}

ElfPtr BinaryFinder::followDebugLink(const ElfFile &Binary) {
  if (Binary.DebugLink.empty())
    return nullptr;
  std::vector<std::string> Places = {path::parent_path(Binary.Path).str()};
  llvm::SmallString<256> Real;
  if (!fs::real_path(Binary.Path, Real))
    Places.push_back(path::parent_path(Real).str());
  std::string Home = Places.back();
  Places.push_back(joinPath(Home, ".debug"));
  for (const std::string &Directory : debugDirectories()) {
    Places.push_back(joinPath(Directory, Home));
    Places.push_back(Directory);
  }

  std::string Stale;
  for (const std::string &Place : Places) {
    ElfPtr File = openOnce(joinPath(Place, Binary.DebugLink));
    if (!File || fs::equivalent(File->Path, Binary.Path))
      continue;
    if (Binary.BuildId.empty()
            ? llvm::crc32(llvm::arrayRefFromStringRef(File->bytes())) ==
                  Binary.DebugLinkCrc
            : File->BuildId == Binary.BuildId)
      return File;
    Stale = File->Path;
  }
  if (!Stale.empty())
    Diag.warning(formatStr("{0}: ignored, as it is from another build than {1}",
                           Stale, Binary.Path));
  return nullptr;
}

ElfPtr BinaryFinder::debugFileOf(const ElfPtr &Binary) {
  ElfPtr &Best = DebugFiles[Binary];
  if (Best)
    return Best;
  Best = Binary;
  bool HasId = !Binary->BuildId.empty();
  if (HasId)
    Best = better(Best, findByBuildId(Binary->BuildId));
  if (!hasDwarf(Best))
    Best = better(Best, followDebugLink(*Binary));
  if (!hasDwarf(Best) && HasId)
    Best = better(Best, searchByBuildId(Binary->BuildId));
  return Best;
}

ElfPtr BinaryFinder::findDebugFile(const std::string &BuildId) {
  ElfPtr Best = findByBuildId(BuildId);
  return hasDwarf(Best) ? Best : better(Best, searchByBuildId(BuildId));
}

/// The paths of the different builds among \p Files. Copies of one build are no
/// rivals, stripped or not.
static std::vector<std::string> rivalsOf(const ElfPtr &Best,
                                         ArrayRef<ElfPtr> Files) {
  std::vector<std::string> Rivals = {Best->Path};
  for (const ElfPtr &File : Files)
    if (File->BuildId != Best->BuildId ||
        (File->BuildId.empty() && File->quality() == Best->quality() &&
         File->bytes() != Best->bytes()))
      Rivals.push_back(File->Path);
  return Rivals;
}

ElfPtr BinaryFinder::findByShape(const Module &Wanted,
                                 ArrayRef<uint64_t> Addresses) {
  std::vector<ElfPtr> Fits;
  for (const ElfPtr &File : Named)
    if (matchModule(Wanted.Key, *File))
      Fits.push_back(File);
  if (Fits.empty())
    for (const ElfHeaders &File : scanned())
      if (matchModule(Wanted.Key, File))
        if (ElfPtr Open = openOnce(File.Path))
          Fits.push_back(Open);
  if (Fits.empty())
    return nullptr;
  for (const ElfPtr &File : Fits)
    Used.insert(File.get());

  auto BestOf = [](ArrayRef<ElfPtr> Files) {
    return std::accumulate(Files.begin(), Files.end(), ElfPtr(), better);
  };
  std::vector<std::string> Rivals = rivalsOf(BestOf(Fits), Fits);
  if (Rivals.size() == 1 && (!Wanted.Key.Twin || Wanted.IsMain))
    return BestOf(Fits);
  std::erase_if(Fits, [&](const ElfPtr &File) {
    return !endInCalls(*File, Addresses,
                       matchModule(Wanted.Key, *File).value_or(0));
  });
  if (!Fits.empty() && rivalsOf(BestOf(Fits), Fits).size() == 1)
    return BestOf(Fits);
  if (!Addresses.empty())
    warnOfAmbiguity(llvm::join(Rivals, " or "), Wanted.Key.Twin);
  return nullptr;
}

void BinaryFinder::warnOfAmbiguity(StringRef Paths, bool AmongTwins) {
  if (!Ambiguous.insert(Paths.str()).second)
    return;
  Message Why = AmongTwins ? "the process had several modules of that shape"
                           : Message("their code has the same shape") +
                                 Remedy::NameOneBinary;
  Diag.warning(
      formatStr("cannot tell whether a module without a build id is {0}: ",
                Paths) +
      Why + "; link with -Wl,--build-id and profile with clang 17 or later");
}

ModuleFiles BinaryFinder::find(const Module &Wanted,
                               ArrayRef<uint64_t> Addresses, bool Needed) {
  const std::string &BuildId = Wanted.Key.BuildId;
  ModuleFiles Files;
  if (BuildId.empty()) {
    Files.Binary = findByShape(Wanted, Addresses);
  } else {
    Files.Binary = findImage(BuildId);
  }

  if (Files.Binary) {
    Files.Shift = matchModule(Wanted.Key, *Files.Binary).value_or(0);
    Files.Debug = debugFileOf(Files.Binary);
  } else if (Needed && !BuildId.empty() &&
             (!Options.DebugDirectories.empty() || Servers)) {
    // Only on request: /usr/lib/debug would make results differ by machine.
    Files.Binary = Files.Debug = searchByBuildId(BuildId);
  }
  return Files;
}

std::string describeUnused(StringRef Path) {
  return formatStr(
      "{0}: not used, as it matches no segment of any input: is it from "
      "another build, or a library that was unloaded with dlclose?",
      Path);
}

std::vector<std::string> BinaryFinder::unused() const {
  std::vector<std::string> Paths;
  for (const ElfPtr &File : Named)
    if (!Used.contains(File.get()))
      Paths.push_back(File->Path);
  return Paths;
}

std::string BinaryFinder::describeSearch() {
  std::vector<std::string> Found;
  auto Describe = [&](const ElfHeaders &File) {
    Found.push_back(formatStr(
        "{0} ({1})", File.BuildId.empty() ? "no build id" : File.BuildId,
        File.Path));
  };
  for (const ElfPtr &File : Named)
    Describe(*File);
  llvm::for_each(scanned(), Describe);
  std::string Text = "found: " + (Found.empty() ? "none" : listOf(Found, 10));

  std::vector<std::string> Places = Options.BinaryPaths;
  llvm::append_range(Places, Nearby);
  llvm::append_range(Places, Options.DebugDirectories);
  if (Servers)
    Places.emplace_back("the debuginfod servers");
  return Places.empty() ? Text : Text + "\nsearched: " + listOf(Places, 10);
}

} // namespace memprof::detail
