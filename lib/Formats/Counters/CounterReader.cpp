#include "Formats/Counters/CounterReader.h"

#include "Support/InputFile.h"

#include "llvm/ProfileData/InstrProfCorrelator.h"

namespace memprof::detail {

const std::string &CounterReader::binaryPath() const {
  return Options.DebugInfoFile.empty() ? Options.BinaryFile
                                       : Options.DebugInfoFile;
}

Expected<CounterReader::ChildPtr> CounterReader::startChild() const {
  using llvm::InstrProfCorrelator;
  const std::string &Path = binaryPath();
  // This is set only in the child, by its first request.
  std::unique_ptr<InstrProfCorrelator> Correlator;
  auto Handle = [&](StringRef Request) -> Expected<std::string> {
    if (Path.empty() || Correlator) {
      ReplyWriter Out;
      for (ReplyReader In(Request); !In.atEnd();)
        if (Error Err = encodeCounters(In.text(), Correlator.get(),
                                       Options.KeepVTableSymbols, Out))
          return Err;
      return Out.take();
    }
    if (Error Err = InstrProfCorrelator::get(
                        Path, Options.DebugInfoFile.empty()
                                  ? InstrProfCorrelator::BINARY
                                  : InstrProfCorrelator::DEBUG_INFO)
                        .moveInto(Correlator))
      return Err;
    if (Error Err = Correlator->correlateProfileData(/*MaxWarnings=*/5))
      return Err;
    return "";
  };
  Expected<ChildPtr> Child = ChildProcess::start(Handle);
  if (Child && !Path.empty())
    if (Error Err = (*Child)
                        ->call("", ResourceLimits::forInput(BinarySize))
                        .takeError())
      return inFile(Path, std::move(Err));
  return Child;
}

Error CounterReader::prepare() {
  if (binaryPath().empty())
    return Error::success();
  Expected<FileBytes> Binary = readFile(binaryPath());
  if (!Binary)
    return Binary.takeError();
  BinarySize = (*Binary)->getBufferSize();
  return startChild().moveInto(Idle.emplace_back());
}

Expected<std::vector<CounterSum::FilePtr>>
CounterReader::read(ArrayRef<StringRef> Files) {
  ReplyWriter Out;
  for (StringRef Bytes : Files)
    Out.text(Bytes);
  std::string Request = Out.take();
  // The names in the binary are unpacked again for each file.
  auto Limits = ResourceLimits::forInput(Request.size() + BinarySize);
  auto Reply = std::make_shared<std::string>();
  ChildPtr Child;
  if (std::scoped_lock Held(Lock); !Idle.empty()) {
    Child = std::move(Idle.back());
    Idle.pop_back();
  }
  // An earlier file may have corrupted a used child unnoticed, so a file is
  // called bad only after it has failed in a new one.
  if (!Child ||
      llvm::errorToBool(Child->call(Request, Limits).moveInto(*Reply))) {
    if (Error Err = startChild().moveInto(Child))
      return Err;
    if (Error Err = Child->call(Request, Limits).moveInto(*Reply))
      return Err;
  }
  ReplyReader In(*Reply);
  std::vector<CounterSum::FilePtr> Results(Files.size());
  for (CounterSum::FilePtr &File : Results) {
    File = std::make_shared<CounterFile>();
    File->Reply = Reply;
    decodeCounters(In, *File);
  }
  if (Error Err = In.takeError())
    return Err;
  std::scoped_lock Held(Lock);
  Idle.push_back(std::move(Child));
  return Results;
}

} // namespace memprof::detail
