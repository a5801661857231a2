#include "Flags.h"

#include "Formats/ProfileFile.h"

namespace memprof::detail {

static Expected<int> runAssemble(Arguments Args, Console &Diag) {
  cl::opt<std::string> Path(cl::Positional, cl::Required, cl::desc("RAW.yaml"),
                            commandFlag());
  OutputFlag Output(/*Required=*/true);
  Output.Makes = Product::Raw;
  RunFlags Run;
  if (Error Err = parseFlags(
          Args, "Turn the text of 'show --raw' back into a raw profile",
          "memprof-dump assemble fixture.yaml -o fixture.memprofraw", Run,
          Diag))
    return Err;

  Expected<ProfileFile> File = ProfileFile::open(Path);
  if (!File)
    return File.takeError();
  FileDiagnostics OfFile(Path, Diag);
  Expected<std::string> Bytes = File->assemble(OfFile);
  if (!Bytes)
    return Bytes.takeError();
  return statusOf(Output.write(Diag, /*IsText=*/false, [&](OutputFile &Out) {
    Out << *Bytes;
    return Error::success();
  }));
}

static const Command
    AssembleCommand(110, "assemble", runAssemble, "assemble RAW.yaml -o OUT",
                    "Turn 'show --raw' text into a raw profile");

} // namespace memprof::detail
