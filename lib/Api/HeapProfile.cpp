// The public API, as a thin layer over the loader and the writers.
#include "memprof/HeapProfile.h"

#include "Indexed/IndexedWriter.h"
#include "Load/Load.h"
#include "Support/OutputFile.h"
#include "Support/Parallel.h"
#include "Yaml/YamlPrinter.h"

namespace memprof {

namespace {
struct MessageList : Diagnostics {
  void note(const std::string &Text) override {
    Texts.push_back("note: " + Text);
  }
  void warning(const std::string &Text) override {
    Texts.push_back("warning: " + Text);
  }
  std::vector<std::string> Texts;
};
} // namespace

struct HeapProfile::State {
  Profile Model;
  std::vector<HeapContext> Contexts;
  std::vector<std::string> Messages;
  bool FullView = false;
  unsigned Threads = 1;

  Result<std::vector<std::string>>
  write(StringRef Path,
        llvm::function_ref<Error(OutputFile &, Diagnostics &)> Write) const {
    if (FullView)
      return {std::nullopt, "a full view has frames that clang cannot match, "
                            "so it cannot be written as a profile"};
    MessageList Diag;
    if (Error Failure =
            writeFile(Path, [&](OutputFile &Out) { return Write(Out, Diag); }))
      return {std::nullopt, llvm::toString(std::move(Failure))};
    return std::move(Diag.Texts);
  }
};

Result<HeapProfile> HeapProfile::load(const HeapProfileOptions &Options) {
  LoadOptions Load{.For = Options.FullView ? Purpose::Report : Purpose::Merge,
                   .Threads = threadCount(Options.Threads),
                   .Search = {.Binaries = Options.Binaries,
                              .BinaryPaths = Options.BinaryPaths},
                   .SearchNearby = Options.Binaries.empty() &&
                                   Options.BinaryPaths.empty() &&
                                   !Options.CustomSymbolizer,
                   .CustomSymbolizer = Options.CustomSymbolizer,
                   .Functions = Options.Functions,
                   .RemappingFile = Options.RemappingFile};
  for (const std::string &Path : Options.Paths)
    Load.Inputs.push_back({Path});

  MessageList Diag;
  auto Loaded = std::make_shared<State>();
  if (Error Failure = loadProfile(Load, Diag).moveInto(Loaded->Model))
    return {std::nullopt, llvm::toString(std::move(Failure))};
  for (ContextId Id : Loaded->Model.Contexts.ids())
    Loaded->Contexts.push_back({Loaded->Model, indexOf(Id)});
  Loaded->Messages = std::move(Diag.Texts);
  Loaded->FullView = Options.FullView;
  Loaded->Threads = Load.Threads;
  return HeapProfile(std::move(Loaded));
}

std::span<const HeapContext> HeapProfile::contexts() const {
  return Shared->Contexts;
}

std::span<const std::string> HeapProfile::messages() const {
  return Shared->Messages;
}

Result<std::vector<std::string>>
HeapProfile::writeIndexed(const std::string &Path, unsigned Version,
                          bool FullSchema) const {
  return Shared->write(Path, [&](OutputFile &Out, Diagnostics &Diag) {
    return memprof::writeIndexed(
        Shared->Model, {Version, FullSchema, {}, Shared->Threads}, Out, Diag);
  });
}

Result<std::vector<std::string>>
HeapProfile::writeYaml(const std::string &Path) const {
  return Shared->write(Path, [&](OutputFile &Out, Diagnostics &Diag) {
    printYaml(
        Shared->Model, {.Threads = Shared->Threads},
        [&](ArrayRef<StringRef> Text) { return Out.writePieces(Text); }, Diag);
    return Error::success();
  });
}

static const Context &contextAt(const Profile &P, uint32_t Index) {
  return P.Contexts[static_cast<ContextId>(Index)];
}

std::vector<HeapFrame> HeapContext::frames() const {
  std::vector<HeapFrame> Frames;
  for (LocationId Place : Owner->stackOf(contextAt(*Owner, Index)))
    for (const Frame &F : Owner->framesOf(Place)) {
      const Function &Source = Owner->Functions[F.Function];
      Frames.push_back({Source.Guid,
                        Source.Name,
                        {},
                        F.Line,
                        F.LineOffset,
                        F.Column,
                        F.Inline});
      if (F.File != None<FileId>)
        Frames.back().File = Owner->Files[F.File];
    }
  return Frames;
}

std::optional<uint64_t> HeapContext::field(std::string_view Name) const {
  const Mib &Stats = contextAt(*Owner, Index).Stats;
  if (std::optional<Field> F = findField(Name); F && Stats.has(*F))
    return Stats[*F];
  return std::nullopt;
}

std::span<const uint64_t> HeapContext::histogram() const {
  return contextAt(*Owner, Index).Histogram;
}

bool HeapContext::isCold() const {
  return classify(contextAt(*Owner, Index).Stats, {}) == AllocClass::Cold;
}

} // namespace memprof
