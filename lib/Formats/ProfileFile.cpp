#include "Formats/ProfileFile.h"

#include "Formats/Indexed/IndexedReader.h"
#include "Model/Accumulator.h"
#include "Support/Gzip.h"
#include "Support/Text.h"

#include "Formats/Raw/DumpSum.h"
#include "Formats/Yaml/YamlReader.h"

#include "llvm/ADT/StringExtras.h"

namespace memprof::detail {

Expected<ProfileFile> ProfileFile::open(StringRef Path) {
  Expected<FileBytes> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  return create(std::move(*Bytes));
}

Expected<ProfileFile> ProfileFile::create(FileBytes Bytes) {
  ProfileFile Self;
  Self.Name = printable(Bytes->getBufferIdentifier());
  Self.File = std::move(Bytes);
  if (isGzip(Self.bytes())) {
    Expected<std::string> Plain = gunzip(Self.bytes());
    if (!Plain)
      return inFile(Self.Name, Plain.takeError());
    Self.Plain = std::make_unique<std::string>(std::move(*Plain));
    Self.File.reset();
  }
  Self.identify();
  return Self;
}

void ProfileFile::identify() {
  StringRef Bytes = bytes();
  auto Refuse = [&](Kind As, const Message &Found) {
    Is = As;
    Cause = "byte offset 0: expected a MemProf profile, found " + Found;
  };
  // Instrumented code holds the raw magic number too, so it is ruled out first.
  if (Bytes.starts_with("\177ELF") || Bytes.starts_with("!<arch>\n"))
    return Refuse(Kind::Other,
                  Message("an ELF file or library") + Remedy::NameBinary);
  if (Bytes.empty())
    return Refuse(Kind::Unreadable,
                  "an empty file; a program that is killed or ends with _exit "
                  "writes no profile");
  if (Bytes.starts_with("\x81rforpl\xff") ||
      Bytes.starts_with("\x81Rforpl\xff"))
    return Refuse(Kind::Other,
                  "the counters of -fprofile-instr-generate or "
                  "-fprofile-generate; build with -fmemory-profile");
  if (Bytes.starts_with("\xffmprofr\x81"))
    return Refuse(Kind::Unreadable, "one in big-endian byte order; only "
                                    "little-endian profiles can be read");

  if (isIndexed(Bytes)) {
    Is = Kind::Indexed;
    return;
  }
  // The program's own output, before a dump, may look like anything.
  if (findRawMagic(Bytes) != StringRef::npos) {
    Is = Kind::Raw;
    return;
  }
  YamlGuess Guess = looksLikeYaml(Bytes);
  if (Guess != YamlGuess::Yes &&
      (Bytes.contains("Recorded MIBs") || Bytes.starts_with("MIB:") ||
       Bytes.contains("Memory allocation stack id")))
    return Refuse(Kind::Unreadable,
                  "the runtime's text report; run the program again without "
                  "print_text in MEMPROF_OPTIONS");
  if (Guess == YamlGuess::No)
    return Refuse(
        Kind::Other,
        formatStr("neither a raw nor an indexed magic number nor YAML; "
                  "it starts with '{0}'",
                  printable(Bytes.take_front(16))));
  Is = Guess == YamlGuess::Yes ? Kind::OurYaml : Kind::Yaml;
}

Error ProfileFile::inThisFile(Error Failure) const {
  return inFile(File ? Name : Name + " (after gunzip)", std::move(Failure));
}

Error ProfileFile::readDumps(StringRef Bytes,
                             llvm::function_ref<void(RawDump)> Visit,
                             Diagnostics &Diag) const {
  Expected<uint64_t> Skipped = readRawDumps(Bytes, Visit);
  if (!Skipped)
    return inThisFile(Skipped.takeError());
  if (*Skipped)
    Diag.warning(
        formatStr("skipped {0} outside any dump: the program's own "
                  "output, if it ran with log_path=stdout, or else damage",
                  countOf(*Skipped, "byte")));
  return Error::success();
}

Expected<Profile> ProfileFile::read(const ReadOptions &Options,
                                    Diagnostics &Diag) const {
  Expected<Profile> P = readContent(Options, Diag);
  if (P)
    P->Source.Inputs = P->Source.Runs = 1;
  return P;
}

Expected<Profile> ProfileFile::readContent(const ReadOptions &Options,
                                           Diagnostics &Diag) const {
  if (!Cause.empty())
    return refusal();
  if (Is == Kind::Indexed) {
    Expected<Profile> P = readIndexed(bytes(), Diag, Options.Wanted);
    if (!P)
      return inThisFile(P.takeError());
    estimateLive(*P);
    return P;
  }

  Accumulator Sum(Summing::EqualStacks);
  YamlContent Yaml;
  if (Is != Kind::Raw)
    if (Error Failure = readYaml(Name, bytes(), Diag).moveInto(Yaml))
      return Failure;
  for (Profile &Document : Yaml.Profiles) {
    estimateLive(Document);
    Sum.add(std::move(Document));
  }
  DumpSum Dumps(Sum);
  auto Add = [&](RawDump Dump) {
    Profile Part = profileOf(Dump, Options.Threads);
    Dump = {};
    Dumps.add(std::move(Part));
  };
  if (Error Failure =
          readDumps(Is == Kind::Raw ? bytes() : Yaml.RawBytes, Add, Diag))
    return Failure;
  Dumps.finish();
  return Sum.take();
}

Expected<std::string> ProfileFile::assemble(Diagnostics &Diag) const {
  if (!Cause.empty())
    return refusal();
  YamlContent Yaml;
  if (Is == Kind::OurYaml || Is == Kind::Yaml)
    if (Error Failure = readYaml(Name, bytes(), Diag).moveInto(Yaml))
      return Failure;
  if (Is == Kind::Raw)
    return fail(Remedy::PrintRawText,
                "{0}: expected MemprofRaw text, found a raw profile", Name);
  if (Yaml.RawBytes.empty() || !Yaml.Profiles.empty())
    return fail(Remedy::PrintRawText,
                "{0}: expected a raw profile or MemprofRaw text, found a "
                "symbolized profile, which has no addresses",
                Name);
  return std::move(Yaml.RawBytes);
}

Expected<std::vector<RawDump>> ProfileFile::dumps(Diagnostics &Diag) {
  if (Is != Kind::Raw) {
    Expected<std::string> Assembled = assemble(Diag);
    if (!Assembled)
      return Assembled.takeError();
    Plain = std::make_unique<std::string>(std::move(*Assembled));
    Is = Kind::Raw;
  }
  std::vector<RawDump> Dumps;
  if (Error Failure = readDumps(
          bytes(), [&](RawDump Dump) { Dumps.push_back(std::move(Dump)); },
          Diag))
    return Failure;
  return Dumps;
}

} // namespace memprof::detail
