#include "Load/RawFiles.h"

#include "Load/ProcessFiles.h"

namespace memprof::detail {

static Error addFile(const Input &Source, RawFiles &Raw, FailurePolicy &Policy,
                     Diagnostics &Diag) {
  Expected<ProfileFile> File = ProfileFile::open(Source.Path);
  if (!File)
    return File.takeError();
  if (Source.Optional && !File->meantAsProfile()) {
    Policy.ignore(Source.Path, File->kind());
    return Error::success();
  }
  Diag.input(Source.Path);
  FileDiagnostics OfFile(Source.Path, Diag);
  if (Source.Optional && File->kind() == FileKind::HeapTable) {
    OfFile.warning("this process is skipped, because it has written no raw "
                   "profile");
    Policy.ignore(Source.Path, FileKind::Binary);
    return Error::success();
  }
  Expected<std::vector<RawDump>> Dumps = File->dumps(OfFile);
  if (!Dumps)
    return Dumps.takeError();
  std::ranges::move(*Dumps, std::back_inserter(Raw.Dumps));
  Raw.Files.push_back(std::move(*File));
  Policy.accept();
  return Error::success();
}

Expected<RawFiles> loadRawFiles(ArrayRef<Input> Inputs, FailureMode OnFailure,
                                Diagnostics &Diag) {
  Expected<std::vector<Input>> Files = expandDirectories(Inputs, Diag);
  if (!Files)
    return Files.takeError();
  RawFiles Raw;
  FailurePolicy Policy(OnFailure, Diag);
  for (const Input &Source :
       chooseProcessFiles(std::move(*Files), ProcessFile::RawProfile, Diag)) {
    if (Source.Weight != 1)
      return fail("{0}: raw dumps are printed unchanged, so an input cannot "
                  "have a weight",
                  Source.Path);
    if (Error Err = Policy.tolerate(addFile(Source, Raw, Policy, Diag)))
      return Err;
  }
  if (Error Err = Policy.finish())
    return Err;
  return Raw;
}

} // namespace memprof::detail
