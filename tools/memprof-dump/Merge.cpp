#include "Flags.h"

#include "Indexed/IndexedWriter.h"

namespace memprof {

Expected<int> runMerge(Arguments Args, Console &Diag) {
  InputFlags Profiles;
  LoadFlags Load;
  ThresholdFlags Classes;
  OutputFlag Output(/*Required=*/true);
  cl::opt<unsigned> Version(
      "memprof-version", cl::init(IndexedOptions().Version),
      cl::value_desc("0|2|3|4"),
      cl::desc(
          "3 (default) or 2 for clang 19 and later, 4 from clang 22, 0 for "
          "clang 17"),
      commandFlag());
  cl::opt<bool> FullSchema(
      "memprof-full-schema",
      cl::desc("Write every field, not just the four that clang reads"),
      commandFlag());
  cl::opt<bool> Verbatim(
      "verbatim",
      cl::desc("Neither sum equal contexts nor mask line offsets, like "
               "llvm-profdata"),
      commandFlag());
  cl::opt<std::string> Target(
      "target", cl::value_desc("FILE"),
      cl::desc("Rename functions to those of this binary, object file or list"),
      commandFlag());
  IgnoredFlags Ignored({"memory", "instr", "binary", "extbinary", "sparse",
                        "write-prev-version"});
  if (Error Failure = parseFlags(
          Args,
          "Sum profiles into an indexed one for clang -fmemory-profile-use",
          "memprof-dump merge memprof.profraw.* -b ./app -o app.memprofdata",
          Load.Run, Diag))
    return Failure;
  if (Error Failure = checkIndexedVersion(Version))
    return Failure;
  Expected<std::vector<Input>> Inputs = Profiles.inputs();
  if (!Inputs)
    return Inputs.takeError();

  LoadOptions Options =
      Load.options(Verbatim ? Purpose::Verbatim : Purpose::Merge, *Inputs);
  Options.Target = Target;
  // Only the report on a target shows any.
  Options.WantNames = !Target.empty();
  Expected<Profile> P = loadProfile(Options, Diag);
  if (!P)
    return P.takeError();
  return statusOf(Output.write(Diag, /*IsText=*/false, [&](OutputFile &Out) {
    return writeIndexed(
        *P, {Version, FullSchema, Classes.limits(), Options.Threads}, Out,
        Diag);
  }));
}

} // namespace memprof
