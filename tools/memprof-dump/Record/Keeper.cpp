#include "Record/Keeper.h"

#include "Record/Recording.h"

#include "Binary/Loader.h"
#include "Dwarf/DwarfEntry.h"
#include "Support/OutputFile.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace dwarf = llvm::dwarf;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memprof::detail {

/// The runtime exports this name, unless the link hides it, and instrumented
/// libraries import it.
static bool hasProfiler(const ElfFile &File) {
  auto IsInit = [](const auto &Symbol) {
    return llvm::expectedToOptional(Symbol.getName()) == "__memprof_init";
  };
  return llvm::any_of(File.object().getDynamicSymbolIterators(), IsInit) ||
         llvm::any_of(File.object().symbols(), IsInit);
}

Keeper::Sighting *Keeper::sight(const std::string &Path) {
  fs::file_status Status;
  if (fs::status(Path, Status))
    return nullptr;
  auto [It, IsNew] = Seen.try_emplace(
      {Status.getUniqueID(), Status.getLastModificationTime()});
  if (IsNew) {
    std::shared_ptr<ElfFile> File = ElfFile::probe(Path);
    It->second = {.HasProfiler = File && hasProfiler(*File), .Handled = !File};
  }
  return &It->second;
}

bool Keeper::keepIfProfiled(const std::string &Program,
                            ArrayRef<std::string> Libraries) {
  std::vector<std::pair<const std::string *, Sighting *>> Files;
  for (const std::string &Path :
       llvm::concat<const std::string>(ArrayRef(Program), Libraries))
    if (Sighting *Known = sight(Path))
      Files.emplace_back(&Path, Known);
  if (llvm::none_of(Files, [](auto File) { return File.second->HasProfiler; }))
    return false;
  for (auto [Path, Known] : Files)
    if (!std::exchange(Known->Handled, true))
      if (Error Err = keep(*Path, Path == &Program))
        Failures.push_back("cannot keep " + *Path + ": " +
                           messageOf(std::move(Err)));
  return true;
}

/// Neither hidden, which a reader would pass over, nor like a profile's.
std::string Keeper::freeName(StringRef Path) const {
  StringRef Wanted = path::filename(Path);
  bool IsReserved = Wanted.starts_with(".") || Wanted.starts_with(ProfileStem);
  std::string Stem = (IsReserved ? "_" : "") + Wanted.str();
  std::string Name = Stem;
  for (unsigned Number = 2; fs::exists(joinPath(Directory, Name)); ++Number)
    Name = formatStr("{0}~{1}", Stem, Number);
  return Name;
}

/// Readers try every tail of the path in the build tree. This is the longest
/// that is free and stays inside the recording.
std::string Keeper::nameOfDwo(StringRef Built) const {
  for (StringRef Tail = Built; !Tail.empty(); Tail = Tail.split('/').second)
    if (!Tail.starts_with("/") && !Tail.starts_with(".") &&
        !Tail.contains("/../") &&
        fs::access(joinPath(Directory, Tail), fs::AccessMode::Exist) ==
            std::errc::no_such_file_or_directory)
      return Tail.str();
  return freeName(Built);
}

Error Keeper::copy(const std::string &From, StringRef Name) {
  Expected<FileBytes> Bytes = readFile(From);
  if (!Bytes)
    return Bytes.takeError();
  std::string To = joinPath(Directory, Name);
  if (std::string Top = joinPath(Directory, Name.split('/').first);
      !fs::exists(Top))
    Written.insert(Top);
  if (std::error_code Cause = fs::create_directories(path::parent_path(To)))
    return inFile(To, Cause);
  if (Error Err = writeFile(To, [&](OutputFile &Out) {
        Out.writePieces((*Bytes)->getBuffer());
        return Error::success();
      }))
    return Err;
  // Who may read it stays as it was. Its age tells whether a source is newer.
  std::error_code Ignored;
  std::filesystem::permissions(
      To,
      std::filesystem::status(From, Ignored).permissions() &
          std::filesystem::perms::all,
      Ignored);
  std::filesystem::last_write_time(
      To, std::filesystem::last_write_time(From, Ignored), Ignored);
  return Error::success();
}

Error Keeper::keepDebugInfo(const std::shared_ptr<ElfFile> &Binary,
                            StringRef Name) {
  Diagnostics Unheard;
  auto Bins = Binaries::create({}, /*Threads=*/1, Unheard);
  if (!Bins)
    return Bins.takeError();
  (*Bins)->finder().setNearbyDirectories(
      {path::parent_path(Binary->Path).str()});
  ModuleFiles Files = (*Bins)->filesOf(Binary);
  if (Files.Debug != Binary)
    if (Error Err = copy(Files.Debug->Path, freeName(Files.Debug->Path)))
      return Err;

  DwarfFile &Dwarf = (*Bins)->dwarfOf(Files);
  for (llvm::DWARFUnit *Unit : Dwarf.units()) {
    DwarfFile::OpenUnit Split = Dwarf.open(*Unit);
    if (!Split.File)
      continue;
    DwarfEntry Root = DwarfEntry::rootOf(Dwarf, *Unit);
    llvm::SmallString<256> Built =
        Root.string({dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name});
    path::make_absolute(Root.string(dwarf::DW_AT_comp_dir), Built);
    if (Error Err = copy(Split.File->Path, nameOfDwo(Built)))
      return Err;
  }
  for (const std::string &Path : Dwarf.companions())
    if (Error Err =
            copy(Path,
                 freeName(Path.ends_with(".dwp") ? Name.str() + ".dwp" : Path)))
      return Err;
  return Dwarf.failure();
}

Error Keeper::keep(const std::string &Path, bool IsProgram) {
  Expected<std::shared_ptr<ElfFile>> File = ElfFile::open(Path);
  if (!File)
    return File.takeError();
  const std::string &BuildId = (*File)->BuildId;
  if (!BuildIds.insert(BuildId).second && !BuildId.empty())
    return Error::success();
  if (!IsProgram && isSystemLibrary(**File))
    return Error::success();
  std::string Name = freeName(Path);
  if (Error Err = copy(Path, Name))
    return Err;
  Names.push_back(Name);
  return keepDebugInfo(*File, Name);
}

void Keeper::discard() {
  std::error_code Ignored;
  for (const std::string &Path : Written)
    std::filesystem::remove_all(Path, Ignored);
}

} // namespace memprof::detail
