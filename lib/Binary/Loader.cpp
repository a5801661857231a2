#include "Binary/Loader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace memprof::detail {

bool isSystemLibrary(const ElfFile &File) {
  return isSystemPath(File.Path) && !isInstrumented(File);
}

/// Replaces $NAME and ${NAME} in \p Text.
static std::string substitute(StringRef Text, StringRef Name, StringRef Value) {
  std::string Out;
  for (size_t At = 0; (At = Text.find('$')) != StringRef::npos;) {
    Out += Text.take_front(At);
    Text = Text.drop_front(At + 1);
    StringRef Word =
        Text.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    bool Matches = Word == Name ? Text.consume_front(Name)
                                : Text.consume_front("{" + Name.str() + "}");
    Out += Matches ? Value : "$";
  }
  return Out + Text.str();
}

/// Returns the paths that \p Text may mean. $LIB depends on how the loader was
/// built and $PLATFORM on the processor, so each of their usual values is
/// tried.
static std::vector<std::string> expand(StringRef Text, StringRef Origin,
                                       const ElfFile &For, HwcapsOf Hwcaps) {
  if (!Text.contains('$'))
    return {Text.str()};
  StringRef Machine = llvm::Triple::getArchTypeName(For.object().getArch());
  std::vector<std::string> Paths;
  for (StringRef Platform :
       {StringRef("haswell"), StringRef("xeon_phi"), Machine})
    for (const std::string &Lib : std::initializer_list<std::string>{
             "lib/" + Machine.str() + "-linux-gnu", "lib64", "lib"}) {
      std::string Path = substitute(
          substitute(substitute(Text, "LIB", Lib), "PLATFORM", Platform),
          "ORIGIN", Origin);
      if ((Hwcaps == HwcapsOf::AnyMachine || Platform == Machine ||
           supportsHwcap(Platform)) &&
          !llvm::is_contained(Paths, Path))
        Paths.push_back(std::move(Path));
    }
  return Paths;
}

static std::string libraryPath() {
  std::string List = llvm::sys::Process::GetEnv("LD_LIBRARY_PATH").value_or("");
  std::ranges::replace(List, ';', ':');
  return List;
}

static const std::string &identityOf(const ElfFile &File) {
  return File.BuildId.empty() ? File.Path : File.BuildId;
}

Loader::Loader(Candidates &Files, SystemLibraries &System,
               std::function<bool(const ElfFile &)> Prefer)
    : Files(Files), System(System), Prefer(std::move(Prefer)) {}

void Loader::add(const ElfPtr &File, const Object *LoadedBy) {
  // $ORIGIN has symbolic links resolved for a program, but not for a library.
  llvm::SmallString<256> Path;
  if (LoadedBy || fs::real_path(File->Path, Path))
    Path = File->Path;
  StringRef Origin = path::parent_path(Path);
  Object &New = Objects.emplace_back(Object{File,
                                            LoadedBy,
                                            readDynamicInfo(*File),
                                            Origin.empty() ? "." : Origin.str(),
                                            {}});
  Names.insert(New.Info.SoName);

  auto AddDirectories = [&](StringRef List, StringRef ListOrigin) {
    if (List.empty())
      return;
    for (StringRef Entry : llvm::split(List, ':'))
      for (const std::string &Directory :
           expand(Entry.empty() ? "." : Entry, ListOrigin, *File,
                  System.machine()))
        llvm::append_range(New.Directories,
                           withHwcapsDirectories(Directory, System.machine()));
  };
  // RPATH is inherited, and RUNPATH is not.
  for (const Object *Each = &New; Each && !New.Info.RunPath;
       Each = Each->LoadedBy)
    if (!Each->Info.RunPath)
      AddDirectories(Each->Info.RPath, Each->Origin);
  AddDirectories(libraryPath(), Objects.front().Origin);
  AddDirectories(New.Info.RunPath.value_or(""), New.Origin);
}

Library Loader::find(StringRef Name, const Object &For) {
  Library Found{Name.str(), nullptr};
  auto Try = [&](const std::string &Path, bool InSystem) {
    ElfPtr File = Files.open(Path);
    if (!File || File->object().getArch() != For.File->object().getArch())
      return false;
    bool Preferred = !Prefer || Prefer(*File);
    if (Preferred || !Found.File) {
      Found.File = File;
      Found.IsSystem =
          InSystem ? !isInstrumented(*File) : isSystemLibrary(*File);
    }
    return Preferred;
  };
  if (Name.contains('/')) {
    for (const std::string &Path :
         expand(Name, For.Origin, *For.File, System.machine()))
      // The program's working directory is not known, so also try its own
      // directory.
      if (Try(Path, false) ||
          (Prefer && path::is_relative(Path) &&
           Try(joinPath(Objects.front().Origin, Path), false)))
        break;
    return Found;
  }
  for (const std::string &Directory : For.Directories)
    if (Try(joinPath(Directory, Name), false))
      return Found;
  for (const std::string &Path : System.pathsOf(Name))
    if (Try(Path, true))
      break;
  return Found;
}

std::vector<Library> Loader::load(const ElfPtr &Root) {
  if (Loaded.insert(identityOf(*Root)).second)
    add(Root, Objects.empty() ? nullptr : &Objects.front());
  std::vector<Library> Added;
  for (; Followed < Objects.size(); ++Followed) {
    const Object &Next = Objects[Followed];
    for (StringRef Name : Next.Info.Needed) {
      if (!Names.insert(Name).second)
        continue;
      Library Found = find(Name, Next);
      if (Found.File && !Loaded.insert(identityOf(*Found.File)).second)
        continue;
      if (Found.File)
        add(Found.File, &Next);
      Added.push_back(std::move(Found));
    }
  }
  return Added;
}

std::vector<std::string> Loader::pluginDirectories() const {
  std::vector<std::string> Directories;
  llvm::StringSet<> Seen;
  for (const Object &Each : Objects)
    for (const std::string &Directory : Each.Directories)
      if (Seen.insert(Directory).second)
        Directories.push_back(Directory);
  if (std::string List = libraryPath(); Objects.empty() && !List.empty())
    for (StringRef Directory : llvm::split(List, ':'))
      llvm::append_range(
          Directories,
          withHwcapsDirectories(Directory.empty() ? "." : Directory.str(),
                                System.machine()));
  return Directories;
}

Expected<std::vector<Library>> ownLibrariesOf(const std::string &Program) {
  Diagnostics Silent;
  Candidates Files(Silent);
  SystemLibraries System(Files, HwcapsOf::ThisMachine);
  std::vector<Library> Own;
  if (ElfPtr File = Files.open(Program))
    Own = Loader(Files, System).load(File);
  if (Error Err = Files.exhaustion())
    return Err;
  std::erase_if(
      Own, [](const Library &Each) { return !Each.File || Each.IsSystem; });
  return Own;
}

} // namespace memprof::detail
