#include "Formats/Counters/CounterSum.h"

#include "Formats/Counters/CounterText.h"
#include "Formats/Counters/NewerRaw.h"
#include "Formats/Indexed/Container.h"
#include "Formats/Indexed/IndexedFormat.h"
#include "Model/Guid.h"
#include "Support/CrashGuard.h"
#include "Support/HashIndex.h"
#include "Support/InputFile.h"
#include "Support/Text.h"

#include "llvm/ProfileData/InstrProfCorrelator.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Regex.h"

namespace memprof::detail {

using llvm::InstrProfCorrelator;

struct CounterSum::File {
  llvm::BumpPtrAllocator Names;
  std::unique_ptr<llvm::InstrProfReader> Reader;
  std::vector<llvm::NamedInstrProfRecord> Records;
  std::vector<llvm::object::BuildID> BinaryIds;
  std::vector<std::string> VTables;
};

CounterSum::CounterSum(CounterOptions Given)
    : Options(std::move(Given)),
      Writer(std::make_unique<llvm::InstrProfWriter>(
          Options.Sparse, Options.MostTraces, Options.LongestTrace,
          Options.PreviousContainer)) {}

CounterSum::~CounterSum() = default;

Expected<std::unique_ptr<CounterSum>>
CounterSum::create(const CounterOptions &Options) {
  std::unique_ptr<CounterSum> Self(new CounterSum(Options));
  bool ByDebugInfo = !Options.DebugInfoFile.empty();
  const std::string &Path =
      ByDebugInfo ? Options.DebugInfoFile : Options.BinaryFile;
  if (Path.empty())
    return Self;
  Expected<FileBytes> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  if (Error Err =
          guardAgainstFaults(Path, (*Bytes)->getBufferSize(), [&]() -> Error {
            if (Error Unreadable =
                    InstrProfCorrelator::get(
                        Path, ByDebugInfo ? InstrProfCorrelator::DEBUG_INFO
                                          : InstrProfCorrelator::BINARY)
                        .moveInto(Self->Correlator))
              return Unreadable;
            return Self->Correlator->correlateProfileData(/*MaxWarnings=*/5);
          }))
    return inFile(Path, std::move(Err));
  return Self;
}

/// A copy that is aligned and terminated, as LLVM's readers expect.
static FileBytes bufferFor(StringRef Name, StringRef Bytes) {
  if (looksLikeCounterText(Bytes))
    return llvm::MemoryBuffer::getMemBufferCopy(tidyCounterText(Bytes), Name);
  auto Copy =
      llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Bytes.size(), Name);
  if (!Copy)
    llvm::report_bad_alloc_error("PGO counters");
  std::ranges::copy(Bytes, Copy->getBufferStart());
  if (isIndexed(Bytes))
    unlinkHeapSection(Copy->getBuffer());
  return Copy;
}

/// LLVM takes a raw file that has counts but no functions for an empty one.
static bool hasRawCounts(StringRef Bytes) {
  return Bytes.starts_with("\x81") &&
         !Bytes.substr(offsetof(llvm::RawInstrProf::Header, NumCounters), 8)
              .ltrim('\0')
              .empty();
}

static Error explainVersion(Error Err) {
  return llvm::handleErrors(
      std::move(Err), [](std::unique_ptr<llvm::InstrProfError> Cause) -> Error {
        if (Cause->get() != llvm::instrprof_error::unsupported_version &&
            Cause->get() != llvm::instrprof_error::raw_profile_version_mismatch)
          return {std::move(Cause)};
        return fail("their format's version is not one that LLVM 22 reads; "
                    "convert them with 'llvm-profdata merge --text' of the "
                    "LLVM that wrote them");
      });
}

Expected<CounterSum::FilePtr> CounterSum::read(StringRef Name, StringRef Bytes,
                                               Diagnostics &Diag) const {
  auto Read = std::make_shared<File>();
  auto Warn = [&](Error Cause) {
    Diag.warning("PGO counters: " + messageOf(std::move(Cause)));
  };
  Error Err = guardAgainstFaults(Name, Bytes.size(), [&]() -> Error {
    if (looksLikeCounterText(Bytes))
      if (Error Damage = checkCounterText(Bytes))
        return Damage;
    std::string Older;
    if (isNewerRaw(Bytes)) {
      if (Error Damage = downgradeRaw(Bytes).moveInto(Older))
        return Damage;
      Bytes = Older;
    }
    if (Error Unreadable = llvm::InstrProfReader::create(
                               bufferFor(Name, Bytes), Correlator.get(),
                               nullptr, InstrProfCorrelator::NONE, Warn)
                               .moveInto(Read->Reader))
      return explainVersion(std::move(Unreadable));
    for (llvm::NamedInstrProfRecord &Record : *Read->Reader) {
      if (Record.Name.size() > Bytes.size() << 10 || Record.Name.contains('\0'))
        return fail("a function's name is damaged");
      // The reader forgets its names when a library's profile follows in the
      // file.
      Record.Name = Record.Name.copy(Read->Names);
      Read->Records.push_back(std::move(Record));
    }
    if (Error Damage = Read->Reader->getError())
      return Damage;
    if (Read->Records.empty() && hasRawCounts(Bytes))
      return fail(Remedy::NameCountedBinary,
                  "they were written without their functions' names, which the "
                  "binary has");
    if (Options.KeepVTableSymbols)
      for (StringRef VTable : Read->Reader->getSymtab().getVTableNames().keys())
        Read->VTables.push_back(VTable.str());
    return Read->Reader->readBinaryIds(Read->BinaryIds);
  });
  if (Err)
    return inFile(formatStr("{0}: PGO counters, after {1}", Name,
                            countOf(Read->Records.size(), "function")),
                  std::move(Err));
  return Read;
}

/// Adds \p Record, and says once for each kind what could not be summed.
static void
addRecord(llvm::InstrProfWriter &Writer, llvm::NamedInstrProfRecord Record,
          uint64_t Weight,
          std::map<std::string, std::vector<std::string>> &Troubles) {
  StringRef Name = Record.Name;
  Writer.addRecord(std::move(Record), Weight, [&](Error Cause) {
    std::vector<std::string> &Names =
        Troubles[llvm::toString(std::move(Cause))];
    if (Names.empty() || Names.back() != Name)
      Names.push_back(Name.str());
  });
}

static void
report(const std::map<std::string, std::vector<std::string>> &Troubles,
       Diagnostics &Diag) {
  for (const auto &[Cause, Names] : Troubles)
    Diag.warning(formatStr("PGO counters of {0}: {1}", listOf(Names), Cause));
}

Error CounterSum::add(File &Counters, uint64_t Weight, Diagnostics &Diag) {
  llvm::InstrProfReader &Reader = *Counters.Reader;
  if (llvm::errorToBool(Writer->mergeProfileKind(Reader.getProfileKind())))
    return fail("its PGO counters are of another kind than an earlier input's, "
                "as those of "
                "-fprofile-generate and -fprofile-instr-generate are, so they "
                "cannot be summed");
  IsEmpty = false;
  std::map<std::string, std::vector<std::string>> Troubles;
  for (llvm::NamedInstrProfRecord &Record : Counters.Records)
    addRecord(*Writer, std::move(Record), Weight, Troubles);
  report(Troubles, Diag);
  for (const std::string &VTable : Counters.VTables)
    Writer->addVTableName(VTable);
  if (Reader.hasTemporalProfile())
    if (auto &Traces = Reader.getTemporalProfTraces(Weight); !Traces.empty())
      Writer->addTemporalProfileTraces(Traces,
                                       Reader.getTemporalProfTraceStreamSize());
  Writer->addBinaryIds(Counters.BinaryIds);
  return Error::success();
}

void CounterSum::rename(llvm::function_ref<StringRef(StringRef)> NewName,
                        Diagnostics &Diag) {
  // All leave before any returns, since two functions may swap names.
  std::multimap<StringRef, llvm::InstrProfWriter::ProfilingData> Moved;
  auto &Functions = Writer->getProfileData();
  for (auto It = Functions.begin(); It != Functions.end();)
    if (auto Old = It++; !NewName(Old->first()).empty()) {
      Moved.emplace(NewName(Old->first()), std::move(Old->second));
      Functions.erase(Old);
    }
  std::map<std::string, std::vector<std::string>> Troubles;
  for (auto &[Name, Variants] : Moved)
    for (auto &[Hash, Counts] : Variants) {
      llvm::NamedInstrProfRecord Record(Name, Hash, {});
      static_cast<llvm::InstrProfRecord &>(Record) = std::move(Counts);
      addRecord(*Writer, std::move(Record), 1, Troubles);
    }
  report(Troubles, Diag);
}

void CounterSum::filter() {
  std::vector<llvm::Regex> Keep(Options.Keep.begin(), Options.Keep.end());
  // The heap profile takes the same words for whole names or GUIDs.
  KeyTable<> Guids;
  for (StringRef Word : Options.Keep) {
    uint64_t Guid = 0;
    Guids.intern(Word.getAsInteger(0, Guid) ? guidOf(Word) : Guid);
  }
  llvm::Regex Drop(Options.Drop);
  auto &Functions = Writer->getProfileData();
  for (auto It = Functions.begin(); It != Functions.end();) {
    auto Each = It++;
    auto Matches = [&](const llvm::Regex &Pattern) {
      return Pattern.match(Each->first());
    };
    // A local function's name has its file's before it.
    StringRef Own = Each->first().substr(Each->first().rfind(';') + 1);
    if ((!Options.Drop.empty() && Matches(Drop)) ||
        (!Keep.empty() && llvm::none_of(Keep, Matches) &&
         !Guids.contains(guidOf(Own))))
      Functions.erase(Each);
  }
}

/// Container 13 has the layout of 12, and says only that the front end cut its
/// functions' hashes to 60 bits, as clang 22 does. No raw or text file records
/// that, but the hashes show it: those of short functions are the same either
/// way, and the others are random.
bool CounterSum::hasClang22Hashes() {
  if (static_cast<bool>(Writer->getProfileKind() &
                        llvm::InstrProfKind::IRInstrumentation))
    return false;
  uint64_t Greatest = 0;
  for (const auto &Function : Writer->getProfileData())
    for (const auto &[Hash, Counts] : Function.second)
      Greatest = std::max(Greatest, Hash);
  return Greatest >> 48 && !(Greatest >> 60);
}

Expected<std::string> CounterSum::write() {
  std::string Bytes;
  if (IsEmpty)
    return Bytes;
  bool NeedsNewest = hasClang22Hashes();
  filter();
  llvm::raw_string_ostream OS(Bytes);
  if (Error Err = Writer->write(OS))
    return inFile("the summed PGO counters", std::move(Err));
  // The oldest container that will do, so that clang 19 reads it too.
  char *Version = &Bytes[indexed::Magic.size()];
  if (!NeedsNewest &&
      llvm::support::endian::read32le(Version) == indexed::VTableNamesSince + 1)
    llvm::support::endian::write32le(Version, indexed::VTableNamesSince);
  return Bytes;
}

} // namespace memprof::detail
