// Picks the command, and turns its outcome into an exit status.
#include "Commands.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <array>
#include <csignal>

#include <unistd.h>

using namespace memprof;

namespace {
struct Command {
  StringRef Name;
  CommandFn *Run;
  StringRef Synopsis;
  StringRef Job;
};
} // namespace

static constexpr std::array Commands = {
    Command{"show", runShow, "[show] PROFILE...", "Print as YAML"},
    Command{"merge", runMerge, "merge PROFILE... -o OUT",
            "Write a profile for clang -fmemory-profile-use"},
    Command{"top", runTop, "top PROFILE...", "Rank allocation sites"},
    Command{"diff", runDiff, "diff OLD NEW",
            "Compare two profiles; gate a CI job"},
    Command{"export", runExport, "export --format=F PROFILE...",
            "Write json, pprof, folded or html"},
    Command{"assemble", runAssemble, "assemble RAW.yaml -o OUT",
            "Turn 'show --raw' text into a raw profile"},
    Command{"gsym", runGsym, "gsym BINARY -o OUT",
            "Write compact GSYM symbols"},
};

static void printUsage(llvm::raw_ostream &OS) {
  OS << "OVERVIEW: Read, merge and explain LLVM MemProf heap profiles\n\n"
        "USAGE: memprof-dump COMMAND [options]\n\nCOMMANDS:\n";
  for (const Command &Each : Commands)
    OS << formatStr("  {0,-30}{1}\n", Each.Synopsis, Each.Job);
  OS << "\n'memprof-dump COMMAND --help' lists a command's options, and "
        "--version the\nformats that are read and written.\n\n"
        "EXAMPLE:\n  memprof-dump top memprof.profraw.1234\n";
}

static void printVersion(llvm::raw_ostream &OS) {
  OS << "memprof-dump " MEMPROF_VERSION "\n"
        "  raw profile:      reads and assembles versions 1 to 5\n"
        "  indexed profile:  reads versions 0 to 4; writes 0, 2, 3 and 4\n"
        "  GSYM:             reads and writes version 1\n"
        "  JSON export:      writes version 1\n";
}

/// LLVM gives up on some damaged binaries, and memory can run out. Either way,
/// leave no unfinished output and exit as for any error. Allocates nothing.
[[noreturn]] static void die(void *Label, const char *Reason, bool) {
  llvm::errs() << "error: " << static_cast<const char *>(Label) << Reason
               << "\n";
  llvm::sys::RunInterruptHandlers();
  _exit(1);
}

static void prepareProcess() {
  // Else an output file could take the place of a closed standard error.
  if (llvm::sys::Process::FixupStandardFileDescriptors())
    _exit(1);
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler(die, const_cast<char *>(""));
  llvm::install_bad_alloc_error_handler(die,
                                        const_cast<char *>("out of memory: "));
  llvm::install_out_of_memory_new_handler();
  // Blocked, these become errors from write. Ignoring them would not last: LLVM
  // installs handlers of its own.
  sigset_t Signals;
  sigemptyset(&Signals);
  sigaddset(&Signals, SIGPIPE);
  sigaddset(&Signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &Signals, nullptr);
}

static Expected<int> dispatch(llvm::SmallVector<const char *> Args,
                              Console &Diag) {
  llvm::BumpPtrAllocator Storage;
  if (Error Failure =
          llvm::cl::ExpansionContext(Storage, llvm::cl::tokenizeConfigFile)
              .expandResponseFiles(Args))
    return Failure;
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

  const auto *Chosen = std::ranges::find(Commands, First, &Command::Name);
  if (Chosen == Commands.end())
    Chosen = Commands.begin();
  else
    Args.erase(Args.begin());
  std::string Name = "memprof-dump " + Chosen->Name.str();
  Args[0] = Name.c_str();
  return Chosen->Run(Args, Diag);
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
  llvm::handleAllErrors(
      Status.takeError(), [&](const llvm::ErrorInfoBase &Cause) {
        // A reader that has seen enough, such as head, needs no message.
        if (Cause.convertToErrorCode() != std::errc::broken_pipe)
          Diag.error(Cause.message());
      });
  return 1;
}
