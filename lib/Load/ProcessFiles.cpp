#include "Load/ProcessFiles.h"

#include "Formats/HeapTable/HeapTableReader.h"
#include "Support/InputFile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace memprof::detail {

using llvm::sys::fs::UniqueID;

namespace {
/// The files of one process that exist and are not empty.
struct FilePair {
  std::string Table;
  std::string Raw;
};
} // namespace

bool hasHeapTableName(StringRef Path) {
  return llvm::sys::path::filename(Path).starts_with(heaptable::FilePrefix);
}

static bool hasContent(const std::string &Path) {
  llvm::sys::fs::file_status Status;
  return !llvm::sys::fs::status(Path, Status) &&
         llvm::sys::fs::is_regular_file(Status) && Status.getSize();
}

/// Both paths are empty unless \p Path is named like a file of a recording.
static FilePair findPair(StringRef Path) {
  StringRef Id = llvm::sys::path::filename(Path);
  StringRef Directory = Path.drop_back(Id.size());
  if (!Id.consume_front(heaptable::FilePrefix) &&
      !Id.consume_front(heaptable::RawFilePrefix))
    return {};
  // Either file may have been compressed without the other.
  Id.consume_back(".gz");
  auto Find = [&](const char *Prefix) {
    for (const char *Suffix : {"", ".gz"})
      if (std::string Found = (Directory + Prefix + Id + Suffix).str();
          hasContent(Found))
        return Found;
    return std::string();
  };
  return {Find(heaptable::FilePrefix), Find(heaptable::RawFilePrefix)};
}

/// The error that stopped the table at \p Path from growing, if one did.
static std::optional<std::string> whyAbandoned(const std::string &Path) {
  auto File = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  auto Head = peekHeapTable(File ? (*File)->getBuffer() : "");
  if (!Head || Head->State != heaptable::TableState::Abandoned)
    return std::nullopt;
  return std::generic_category().message(static_cast<int>(Head->Errno));
}

static UniqueID fileIdOf(const std::string &Path) {
  UniqueID Id(0, 0);
  return llvm::sys::fs::getUniqueID(Path, Id) ? UniqueID(0, 0) : Id;
}

std::vector<Input> chooseProcessFiles(std::vector<Input> Files,
                                      ProcessFile Preferred,
                                      Diagnostics &Diag) {
  std::vector<FilePair> Pairs;
  std::set<UniqueID> Listed;
  for (const Input &Each : Files) {
    Pairs.push_back(findPair(Each.Path));
    if (!Pairs.back().Table.empty())
      Listed.insert(fileIdOf(Each.Path));
  }

  std::vector<Input> Chosen;
  for (auto [Each, Pair] : llvm::zip(Files, Pairs)) {
    bool IsTable = hasHeapTableName(Each.Path);
    // A process that is just starting has an empty table.
    if (IsTable && Pair.Table.empty() && Files.size() > 1 &&
        llvm::sys::fs::is_regular_file(Each.Path))
      continue;
    if (Pair.Table.empty() || !llvm::sys::fs::exists(Each.Path)) {
      Chosen.push_back(Each);
      continue;
    }
    bool HasRaw = !Pair.Raw.empty() && Listed.contains(fileIdOf(Pair.Raw));
    bool HasTable = Listed.contains(fileIdOf(Pair.Table));
    bool UseRaw = HasRaw && (Preferred == ProcessFile::RawProfile ||
                             (Preferred == ProcessFile::AsNamed && !HasTable));
    if (HasRaw && !UseRaw)
      if (std::optional<std::string> Cause = whyAbandoned(Pair.Table)) {
        UseRaw = true;
        if (!IsTable)
          Diag.warning(formatStr(
              "{0}: this heap table could not grow ({1}), so {2} is read in "
              "its place, which has no peak and may lack large blocks",
              Pair.Table, *Cause, Pair.Raw));
      }
    if (IsTable != UseRaw) {
      Chosen.push_back(Each);
      continue;
    }
    // No output may replace this file, although it is not read.
    Diag.input(Each.Path);
    if (!IsTable && !HasTable) {
      Diag.detail(
          formatStr("{0} is read in place of {1}", Pair.Table, Each.Path));
      Chosen.push_back({Pair.Table, Each.Weight});
    }
  }
  // Reading the empty tables tells the user what is wrong with them.
  return Chosen.empty() ? std::move(Files) : std::move(Chosen);
}

} // namespace memprof::detail
