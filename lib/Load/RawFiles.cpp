#include "Load/RawFiles.h"

namespace memprof {

static Error addFile(const Input &Source, RawFiles &Raw, Diagnostics &Diag) {
  Expected<ProfileFile> File = ProfileFile::open(Source.Path);
  if (!File)
    return File.takeError();
  if (Source.Optional && !File->meantAsProfile())
    return Error::success();
  FileDiagnostics OfFile(Source.Path, Diag);
  Expected<std::vector<RawDump>> Dumps = File->dumps(OfFile);
  if (!Dumps)
    return Dumps.takeError();
  std::ranges::move(*Dumps, std::back_inserter(Raw.Dumps));
  Raw.Files.push_back(std::move(*File));
  return Error::success();
}

Expected<RawFiles> loadRawFiles(ArrayRef<Input> Inputs, FailureMode OnFailure,
                                Diagnostics &Diag) {
  Expected<std::vector<Input>> Files = expandDirectories(Inputs);
  if (!Files)
    return Files.takeError();
  RawFiles Raw;
  for (const Input &Source : *Files) {
    if (Source.Weight != 1)
      return fail("{0}: a dump that is printed as it is cannot have a weight",
                  Source.Path);
    if (Error Failure = addFile(Source, Raw, Diag)) {
      if (OnFailure == FailureMode::Any)
        return Failure;
      Diag.warning("skipped " + llvm::toString(std::move(Failure)));
    }
  }
  if (Raw.Dumps.empty() && OnFailure != FailureMode::Warn)
    return fail("none of the inputs is a raw profile that could be read");
  return Raw;
}

} // namespace memprof
