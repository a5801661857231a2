// Picks the command, and turns its outcome into an exit status.
#include "Parser.h"
#include "Process.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace memprof::detail;

static void printUsage(llvm::raw_ostream &OS) {
  OS << "OVERVIEW: Read, merge and explain LLVM MemProf heap profiles\n\n"
        "USAGE: memprof-dump COMMAND [options]\n\nCOMMANDS:\n";
  for (const Command *Each : Command::all())
    OS << formatStr("  {0,-30}{1}\n", Each->Synopsis, Each->Job);
  OS << "\n'memprof-dump COMMAND --help' lists a command's options, and "
        "--version the\nformats that are read and written.\n\n"
        "EXAMPLE:\n"
        "  clang++ -O2 $(memprof-dump flags profile) app.cpp -o app\n"
        "  memprof-dump record -o run -- ./app\n"
        "  memprof-dump top run\n";
}

static void printVersion(llvm::raw_ostream &OS) {
  OS << "memprof-dump " MEMPROF_VERSION "\n"
        "  raw profile:      reads and assembles versions 1 to 5\n"
        "  indexed profile:  reads versions 0 to 4; writes 0, 2, 3 and 4\n"
        "  GSYM:             reads and writes version 1\n"
        "  JSON export:      reads and writes version 1\n";
}

static const Command *commandNamed(StringRef Name) {
  ArrayRef<const Command *> All = Command::all();
  const auto *Found = std::ranges::find(All, Name, &Command::Name);
  return Found == All.end() ? nullptr : *Found;
}

static Expected<int> run(const Command &Chosen, Arguments Args, Console &Diag) {
  FlagScope Flags(Chosen.Name);
  return Chosen.Run(Args, Diag);
}

namespace {
/// Reports each file that is opened as an input. LLVM opens nested response
/// files by itself, and does not say which.
class ReportingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit ReportingFileSystem(Diagnostics &Diag)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), Diag(Diag) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    Diag.input(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  Diagnostics &Diag;
};
} // namespace

/// Replaces each @FILE with its words, but not in the command that is recorded.
static Expected<llvm::SmallVector<const char *>>
expandResponseFiles(Arguments Words, llvm::BumpPtrAllocator &Storage,
                    Console &Diag) {
  llvm::SmallVector<const char *> Args;
  for (const char *Word : Words) {
    llvm::SmallVector<const char *> Expanded = {Word};
    if (Word[0] == '@' && (Args.size() < 2 || StringRef(Args[1]) != "record" ||
                           !llvm::is_contained(Args, StringRef("--")))) {
      ReportingFileSystem Files(Diag);
      if (Error Err =
              cl::ExpansionContext(Storage, cl::tokenizeConfigFile, &Files)
                  .expandResponseFiles(Expanded))
        return Err;
    }
    llvm::append_range(Args, Expanded);
  }
  return Args;
}

static Expected<int> dispatch(Arguments Words, Console &Diag) {
  llvm::BumpPtrAllocator Storage;
  llvm::SmallVector<const char *> Args;
  if (Error Err = expandResponseFiles(Words, Storage, Diag).moveInto(Args))
    return Err;
  if (Args.size() < 2) {
    printUsage(llvm::errs());
    return 1;
  }
  StringRef First = Args[1];
  if (llvm::is_contained({"--help", "-help", "-h", "help"}, First)) {
    printUsage(llvm::outs());
    return 0;
  }
  llvm::cl::SetVersionPrinter(printVersion);
  Args[0] = "memprof-dump";

  if (const Command *Chosen = commandNamed(First)) {
    Expected<int> Status = run(*Chosen, Args, Diag);
    if (!Status.errorIsA<UsageError>() || Chosen->Use == Command::Reserved ||
        !llvm::sys::fs::exists(First))
      return Status;
    llvm::consumeError(Status.takeError());
  }
  Args.insert(Args.begin() + 1, "show");
  return run(*commandNamed("show"), Args, Diag);
}

int main(int Count, char **Words) {
  prepareProcess();
  Console Diag;
  Expected<int> Status = dispatch({Words, Words + Count}, Diag);
  if (Status) {
    Diag.finish();
    return *Status;
  }
  Diag.stopProgress();
  // A broken pipe needs no message, since a reader such as head closes it on
  // purpose.
  Message Cause = messageOf(llvm::handleErrors(
      Status.takeError(), [](std::unique_ptr<llvm::StringError> Err) -> Error {
        if (Err->convertToErrorCode() == std::errc::broken_pipe)
          return Error::success();
        return {std::move(Err)};
      }));
  if (!Cause.empty())
    Diag.error(Cause);
  return 1;
}
