#include "Formats/Counters/CounterFile.h"

#include "Formats/Counters/CounterText.h"
#include "Formats/Counters/NewerRaw.h"
#include "Formats/Indexed/Container.h"
#include "Support/InputFile.h"
#include "Support/Reply.h"
#include "Support/Text.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"

namespace memprof::detail {

/// Returns a copy of \p Bytes in the form that LLVM's readers expect: aligned,
/// terminated, and in a version that they know.
static Expected<FileBytes> bufferForLlvm(StringRef Bytes) {
  if (looksLikeCounterText(Bytes)) {
    if (Error Err = checkCounterText(Bytes))
      return Err;
    return llvm::MemoryBuffer::getMemBufferCopy(tidyCounterText(Bytes));
  }
  std::string Older;
  if (isNewerRaw(Bytes)) {
    if (Error Err = downgradeRaw(Bytes).moveInto(Older))
      return Err;
    Bytes = Older;
  }
  auto Copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Bytes.size());
  if (!Copy)
    llvm::report_bad_alloc_error("PGO counters");
  std::ranges::copy(Bytes, Copy->getBufferStart());
  if (isIndexed(Bytes))
    unlinkHeapSection(Copy->getBuffer());
  return Copy;
}

static Error explainVersion(Error Err) {
  return llvm::handleErrors(
      std::move(Err), [](std::unique_ptr<llvm::InstrProfError> Cause) -> Error {
        if (Cause->get() != llvm::instrprof_error::unsupported_version &&
            Cause->get() != llvm::instrprof_error::raw_profile_version_mismatch)
          return {std::move(Cause)};
        return fail("LLVM 22 does not read this version of the format; convert "
                    "the file with 'llvm-profdata merge --text' of the LLVM "
                    "that wrote it");
      });
}

/// Rejects what would otherwise fail later, when the sum of all is written.
static Error checkRecord(const llvm::NamedInstrProfRecord &Record) {
  static llvm::InstrProfWriter Validator;
  if (Record.Name.contains('\0'))
    return fail("a function's name is damaged");
  if (Record.Counts.empty())
    return fail("{0} has no counter", printable(Record.Name));
  return Validator.validateRecord(Record);
}

static void encodeRecord(const llvm::NamedInstrProfRecord &Record,
                         ReplyWriter &Out) {
  Out.text(Record.Name);
  Out.number(Record.Hash);
  Out.number(Record.Counts.size());
  for (uint64_t Count : Record.Counts)
    Out.number(Count);
  Out.text(llvm::toStringRef(Record.BitmapBytes));
  for (uint32_t Kind = llvm::IPVK_First; Kind <= llvm::IPVK_Last; ++Kind) {
    uint32_t Sites = Record.getNumValueSites(Kind);
    Out.number(Sites);
    for (uint32_t Site = 0; Site < Sites; ++Site) {
      auto Values = Record.getValueArrayForSite(Kind, Site);
      Out.number(Values.size());
      for (auto [Value, Count] : Values) {
        Out.number(Value);
        Out.number(Count);
      }
    }
  }
}

static void decodeRecord(ReplyReader &In, llvm::NamedInstrProfRecord &Record) {
  Record.Name = In.text();
  Record.Hash = In.number();
  Record.Counts.resize(In.count());
  for (uint64_t &Count : Record.Counts)
    Count = In.number();
  Record.BitmapBytes = llvm::arrayRefFromStringRef(In.text()).vec();
  for (uint32_t Kind = llvm::IPVK_First; Kind <= llvm::IPVK_Last; ++Kind) {
    uint32_t Sites = In.count();
    Record.reserveSites(Kind, Sites);
    for (uint32_t Site = 0; Site < Sites; ++Site) {
      llvm::SmallVector<InstrProfValueData> Values(In.count());
      for (auto &[Value, Count] : Values) {
        Value = In.number();
        Count = In.number();
      }
      Record.addValueData(Kind, Site, Values, nullptr);
    }
  }
}

static void encodeTraces(llvm::InstrProfReader &Reader, ReplyWriter &Out) {
  ArrayRef<llvm::TemporalProfTraceTy> Traces;
  if (Reader.hasTemporalProfile())
    Traces = Reader.getTemporalProfTraces();
  Out.number(Traces.size());
  for (const llvm::TemporalProfTraceTy &Trace : Traces) {
    Out.number(Trace.Weight);
    Out.number(Trace.FunctionNameRefs.size());
    for (uint64_t Function : Trace.FunctionNameRefs)
      Out.number(Function);
  }
  Out.number(Reader.getTemporalProfTraceStreamSize());
}

static void decodeTraces(ReplyReader &In, CounterFile &File) {
  File.Traces.resize(In.count());
  for (llvm::TemporalProfTraceTy &Trace : File.Traces) {
    Trace.Weight = In.number();
    Trace.FunctionNameRefs.resize(In.count());
    for (uint64_t &Function : Trace.FunctionNameRefs)
      Function = In.number();
  }
  File.TraceStreamSize = In.number();
}

Error encodeCounters(StringRef Bytes,
                     const llvm::InstrProfCorrelator *Correlator,
                     bool KeepVTables, ReplyWriter &Out) {
  Expected<FileBytes> Buffer = bufferForLlvm(Bytes);
  if (!Buffer)
    return Buffer.takeError();
  std::vector<std::string> Warnings;
  auto Created = llvm::InstrProfReader::create(
      std::move(*Buffer), Correlator, nullptr, llvm::InstrProfCorrelator::NONE,
      [&](Error Err) { Warnings.push_back(llvm::toString(std::move(Err))); });
  if (!Created)
    return explainVersion(Created.takeError());
  llvm::InstrProfReader &Reader = **Created;

  uint64_t Functions = 0;
  auto Located = [&](Error Err) {
    return inFile("after " + countOf(Functions, "function"), std::move(Err));
  };
  for (const llvm::NamedInstrProfRecord &Record : Reader) {
    if (Error Err = checkRecord(Record))
      return Located(std::move(Err));
    Out.number(1); // A record follows.
    encodeRecord(Record, Out);
    ++Functions;
  }
  Out.number(0);
  std::vector<llvm::object::BuildID> Ids;
  if (Error Err = Reader.getError())
    return Located(std::move(Err));
  if (Error Err = Reader.readBinaryIds(Ids))
    return Located(std::move(Err));

  Out.number(static_cast<uint64_t>(Reader.getProfileKind()));
  Out.number(!isIndexed(Bytes) && !looksLikeCounterText(Bytes));
  encodeTraces(Reader, Out);
  Out.number(Ids.size());
  for (const llvm::object::BuildID &Id : Ids)
    Out.text(llvm::toStringRef(Id));
  Out.number(Warnings.size());
  for (StringRef Warning : Warnings)
    Out.text(Warning);
  Out.number(KeepVTables ? Reader.getSymtab().getVTableNames().size() : 0);
  if (KeepVTables)
    for (StringRef VTable : Reader.getSymtab().getVTableNames().keys())
      Out.text(VTable);
  return Error::success();
}

void decodeCounters(ReplyReader &In, CounterFile &File) {
  while (In.number())
    decodeRecord(In, File.Records.emplace_back());
  File.Kind = static_cast<llvm::InstrProfKind>(In.number());
  File.IsRaw = In.number();
  decodeTraces(In, File);
  for (uint64_t Left = In.count(); Left; --Left)
    File.BinaryIds.emplace_back(llvm::arrayRefFromStringRef(In.text()));
  for (uint64_t Left = In.count(); Left; --Left)
    File.Warnings.push_back(In.text());
  for (uint64_t Left = In.count(); Left; --Left)
    File.VTables.push_back(In.text());
}

} // namespace memprof::detail
