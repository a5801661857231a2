#include "Flags.h"

#include "Symbolize/GsymWriter.h"

namespace memprof {

Expected<int> runGsym(Arguments Args, Console &Diag) {
  cl::opt<std::string> Binary(cl::Positional, cl::Required, cl::desc("BINARY"),
                              commandFlag());
  OutputFlag Output(/*Required=*/true);
  cl::opt<uint64_t> SegmentSize(
      "segment-size", cl::value_desc("BYTES"),
      cl::desc("Write files OUT-0x<first address> of about this size"),
      commandFlag());
  cl::list<std::string> Profiles(
      "for-profile", cl::value_desc("PROFILE"),
      cl::desc("Keep only the functions that this raw profile touches"),
      commandFlag());
  DebugFileFlags DebugFiles;
  RunFlags Run;
  if (Error Failure = parseFlags(
          Args, "Write a binary's symbols as GSYM, for top, diff and export",
          "memprof-dump gsym ./app --for-profile=memprof.profraw.1234 -o "
          "app.gsym",
          Run, Diag))
    return Failure;

  LoadOptions Load{.Threads = Run.threads(), .Search = DebugFiles.options()};
  Load.Search.Binaries = {Binary};
  auto Finder = BinaryFinder::create(Load.Search, Load.Threads, Diag);
  if (!Finder)
    return Finder.takeError();
  ModuleFiles Files{(*Finder)->named().front()};
  Files.Debug = (*Finder)->debugFileOf(Files.Binary);

  GsymOptions Options{.Directories = (*Finder)->splitDirectories()};
  if (SegmentSize.getNumOccurrences())
    Options.SegmentSize = SegmentSize;
  if (!Profiles.empty()) {
    for (const std::string &Path : Profiles)
      Load.Inputs.push_back({Path});
    // A profile of any other binary is a mistake.
    Load.Search = {.Binaries = {Binary}};
    if (Error Failure = loadAddresses(Load, Diag).moveInto(Options.Addresses))
      return Failure;
  }
  Diag.progress("converting", 0, 0);
  return statusOf(writeGsym(Files, Output.Path, Options, Diag));
}

} // namespace memprof
