#include "Formats/Counters/CounterSum.h"

#include "Formats/Counters/CounterReader.h"
#include "Formats/Indexed/IndexedFormat.h"
#include "Model/Guid.h"
#include "Support/HashIndex.h"
#include "Support/Text.h"

#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Regex.h"

#include <map>

namespace memprof::detail {

CounterSum::CounterSum(CounterOptions Given)
    : Options(std::move(Given)),
      Reader(std::make_unique<CounterReader>(Options)),
      Writer(std::make_unique<llvm::InstrProfWriter>(
          Options.Sparse, Options.MostTraces, Options.LongestTrace,
          Options.PreviousContainer)) {}

CounterSum::~CounterSum() = default;

Expected<std::unique_ptr<CounterSum>>
CounterSum::create(const CounterOptions &Options) {
  std::unique_ptr<CounterSum> Self(new CounterSum(Options));
  if (Error Err = Self->Reader->prepare())
    return Err;
  return Self;
}

/// LLVM takes a raw file that has counts but no functions for an empty one.
static bool hasRawCounts(StringRef Bytes) {
  return Bytes.starts_with("\x81") &&
         !Bytes.substr(offsetof(llvm::RawInstrProf::Header, NumCounters), 8)
              .ltrim('\0')
              .empty();
}

std::vector<CounterSum::FilePtr>
CounterSum::readAhead(ArrayRef<StringRef> Files) const {
  std::vector<FilePtr> Results(Files.size());
  std::vector<StringRef> Batch = Files.vec();
  std::erase(Batch, StringRef());
  // With names from a binary, even a small file is much work.
  if (Batch.size() < 2 || !Options.BinaryFile.empty() ||
      !Options.DebugInfoFile.empty())
    return Results;
  if (auto Read = llvm::expectedToOptional(Reader->read(Batch)))
    for (size_t I = 0, Next = 0; I < Files.size(); ++I)
      if (!Files[I].empty())
        Results[I] = std::move((*Read)[Next++]);
  return Results;
}

Expected<CounterSum::FilePtr> CounterSum::read(StringRef Name, StringRef Bytes,
                                               FilePtr File,
                                               Diagnostics &Diag) const {
  if (!File) {
    Expected<std::vector<FilePtr>> Read = Reader->read(Bytes);
    if (!Read)
      return inFile(Name.str() + ": PGO counters", Read.takeError());
    File = std::move(Read->front());
  }
  if (File->Records.empty() && hasRawCounts(Bytes))
    return fail(Remedy::NameCountedBinary,
                "{0}: PGO counters: they were written without their functions' "
                "names, which the binary has",
                Name);
  for (StringRef Warning : File->Warnings)
    Diag.warning("PGO counters: " + Warning.str());
  return File;
}

/// Adds \p Record. If it cannot be summed, lists its name under the reason.
static void
addRecord(llvm::InstrProfWriter &Writer, llvm::NamedInstrProfRecord Record,
          uint64_t Weight,
          std::map<std::string, std::vector<std::string>> &Conflicts) {
  StringRef Name = Record.Name;
  Writer.addRecord(std::move(Record), Weight, [&](Error Cause) {
    std::vector<std::string> &Names =
        Conflicts[llvm::toString(std::move(Cause))];
    if (Names.empty() || Names.back() != Name)
      Names.push_back(Name.str());
  });
}

static void reportConflicts(
    const std::map<std::string, std::vector<std::string>> &Conflicts,
    Diagnostics &Diag) {
  for (const auto &[Cause, Names] : Conflicts)
    Diag.warning(formatStr("PGO counters of {0}: {1}", listOf(Names), Cause));
}

Error CounterSum::add(CounterFile &Counters, uint64_t Weight,
                      Diagnostics &Diag) {
  if (llvm::errorToBool(Writer->mergeProfileKind(Counters.Kind)))
    return fail("its PGO counters are of another kind than an earlier input's, "
                "so they cannot be summed; for example, -fprofile-generate and "
                "-fprofile-instr-generate make different kinds");
  BytesAdded += Counters.Reply->size();
  std::map<std::string, std::vector<std::string>> Conflicts;
  for (llvm::NamedInstrProfRecord &Record : Counters.Records)
    addRecord(*Writer, std::move(Record), Weight, Conflicts);
  reportConflicts(Conflicts, Diag);
  for (StringRef VTable : Counters.VTables)
    Writer->addVTableName(VTable);
  if (Counters.IsRaw)
    for (llvm::TemporalProfTraceTy &Trace : Counters.Traces)
      Trace.Weight = Weight;
  if (!Counters.Traces.empty())
    Writer->addTemporalProfileTraces(Counters.Traces, Counters.TraceStreamSize);
  Writer->addBinaryIds(Counters.BinaryIds);
  return Error::success();
}

void CounterSum::rename(llvm::function_ref<StringRef(StringRef)> NewName,
                        Diagnostics &Diag) {
  // Two functions may swap names, so all are removed before any is added.
  std::multimap<StringRef, llvm::InstrProfWriter::ProfilingData> Moved;
  auto &Functions = Writer->getProfileData();
  for (auto It = Functions.begin(); It != Functions.end();)
    if (auto Old = It++; !NewName(Old->first()).empty()) {
      Moved.emplace(NewName(Old->first()), std::move(Old->second));
      Functions.erase(Old);
    }
  std::map<std::string, std::vector<std::string>> Conflicts;
  for (auto &[Name, Variants] : Moved)
    for (auto &[Hash, Counts] : Variants) {
      llvm::NamedInstrProfRecord Record(Name, Hash, {});
      static_cast<llvm::InstrProfRecord &>(Record) = std::move(Counts);
      addRecord(*Writer, std::move(Record), 1, Conflicts);
    }
  reportConflicts(Conflicts, Diag);
}

void CounterSum::filter() {
  std::vector<llvm::Regex> Keep(Options.Keep.begin(), Options.Keep.end());
  // For the heap profile, these values are whole names or GUIDs. So they select
  // counters in that way too.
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
    // The name of a local function has the prefix "FILE;".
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
  if (!BytesAdded)
    return Bytes;
  bool NeedsNewest = hasClang22Hashes();
  filter();
  auto Write = [&]() -> Expected<std::string> {
    llvm::raw_string_ostream OS(Bytes);
    if (Error Err = Writer->write(OS))
      return Err;
    return std::move(Bytes);
  };
  if (Error Err = runInChild(ResourceLimits::forInput(BytesAdded), Write)
                      .moveInto(Bytes))
    return inFile("cannot write the summed PGO counters", std::move(Err));
  // Use the oldest container that suffices, so that clang 19 reads it too.
  char *Version = &Bytes[indexed::Magic.size()];
  if (!NeedsNewest &&
      llvm::support::endian::read32le(Version) == indexed::VTableNamesSince + 1)
    llvm::support::endian::write32le(Version, indexed::VTableNamesSince);
  return Bytes;
}

} // namespace memprof::detail
