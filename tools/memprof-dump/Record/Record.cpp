#include "Parser.h"
#include "Record/Launcher.h"
#include "Record/Observer.h"
#include "ShellWord.h"

#include "Binary/Loader.h"
#include "Support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <cstdlib>
#include <cstring>

#include <sys/wait.h>

namespace memprof::detail {

using namespace std::chrono_literals;

/// Of two values for an option, the runtime takes the later.
static void setRuntimeOptions(const Recording &Out, bool ExactStacks,
                              Diagnostics &Diag) {
  std::string Own = llvm::sys::Process::GetEnv("MEMPROF_OPTIONS").value_or("");
  if (StringRef(Own).contains("log_path=") ||
      StringRef(Own).contains("print_text="))
    Diag.note("log_path and print_text in MEMPROF_OPTIONS do not apply to a "
              "recording");
  std::string Options =
      formatStr(R"(malloc_context_size=255:{0}:{1}print_text=0:log_exe_name=0:)"
                R"(log_suffix="":log_path="{2}":include_if_exists="{3}")",
                Own, ExactStacks ? "fast_unwind_on_malloc=0:" : "",
                Out.profilePrefix(), Out.optionsFile());
  setenv("MEMPROF_OPTIONS", Options.c_str(), /*replace=*/1);
}

/// For a program that may end before we have looked at it.
static void keepBeforehand(StringRef Name, Keeper &Copies) {
  llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Name);
  if (!Program)
    return;
  std::vector<std::string> Paths;
  if (auto Libraries = llvm::expectedToOptional(ownLibrariesOf(*Program)))
    for (const Library &Each : *Libraries)
      Paths.push_back(Each.File->Path);
  Copies.keepIfProfiled(*Program, Paths);
}

static std::string nameOf(pid_t Id, const Observer::Profiled &Process) {
  return formatStr("{0} (pid {1})", llvm::sys::path::filename(Process.Program),
                   Id);
}

static std::vector<std::string> stillRunning(const Observer &Watch) {
  std::vector<std::string> Names;
  for (const auto &[Id, Each] : Watch.profiled())
    if (Each.IsRunning)
      Names.push_back(nameOf(Id, Each));
  return Names;
}

/// Waits for the program, and then for the profiled processes that outlive it.
/// Other processes, which may be daemons, have a moment to start one, and after
/// an interrupt all have that moment to write.
static int follow(Launcher &Child, Observer &Watch, Console &Diag) {
  using Clock = std::chrono::steady_clock;
  constexpr auto Moment = 2s;
  for (auto Pause = 10ms; !Child.status(); Pause = std::min(2 * Pause, 500ms)) {
    Child.wait(Pause);
    Watch.look();
  }
  Clock::time_point Deadline = Clock::now() + Moment;
  bool Told = false;
  while (llvm::any_of(Watch.look(), [&](const ProcessInfo &Each) {
    return Each.Id != Child.witness();
  })) {
    bool Overdue = Clock::now() > Deadline;
    std::vector<std::string> Running = stillRunning(Watch);
    if (Overdue && (Running.empty() || Child.interrupted()))
      break;
    if (Overdue && !std::exchange(Told, true)) {
      Diag.note("waiting for " + listOf(Running) + "; Ctrl-C stops waiting");
      Diag.finish();
    }
    bool WasInterrupted = Child.interrupted();
    Child.wait(100ms);
    if (Child.interrupted() != WasInterrupted)
      Deadline = Clock::now() + Moment;
  }
  return Child.status().value_or(0);
}

static bool hasFramesIn(const RawDump &Dump, const Segment &Code) {
  for (const RawDump::Stack &Stack : Dump.Stacks)
    for (size_t I = 0; I < Stack.depth(); ++I)
      if (Stack.pc(I) >= Code.Start && Stack.pc(I) < Code.End)
        return true;
  return false;
}

static Error explainNoProfile(int Status, bool SawProfiler) {
  if (WIFSIGNALED(Status))
    return fail("no profile was written, as the program was killed ({0}). To "
                "keep one, handle the signal and call exit() or "
                "__memprof_profile_dump()",
                strsignal(WTERMSIG(Status)));
  return fail("no profile was written. The likely causes:\n{0}"
              "- it ended by _exit(), quick_exit(), exec or a signal, without "
              "calling __memprof_profile_dump()\n"
              "- MEMPROF_OPTIONS has dump_at_exit=0, or a wrapper replaced or "
              "cleared that variable\n"
              "- the disk is full, or the program runs as a user who cannot "
              "write to the directory",
              SawProfiler ? ""
                          : "- the program was not compiled and linked with "
                            "-fmemory-profile; 'memprof-dump flags profile' "
                            "prints the flags\n");
}

/// Checks what the run left, and says what is there and what is not.
static Error conclude(const Recording &Out, const Observer &Watch,
                      Keeper &Copies, int Status, Console &Diag) {
  std::set<std::string> Busy;
  for (const auto &[Id, Each] : Watch.profiled())
    if (Each.IsRunning)
      Busy.insert(Out.profileOf(Id));
  std::set<std::string> Unseen;
  auto CheckModules = [&](const RawDump &Dump) {
    for (auto [Index, Code] : llvm::enumerate(Dump.Segments))
      if ((!Index || Watch.seesEveryStart()) && !Copies.knows(Code.BuildId) &&
          hasFramesIn(Dump, Code))
        Unseen.insert(Code.BuildId.empty() ? "none" : Code.BuildId);
  };
  Expected<size_t> Count = Out.collect(Busy, CheckModules, Diag);
  if (!Count)
    return Count.takeError();
  if (!*Count && Busy.empty()) {
    Copies.discard();
    return explainNoProfile(Status, !Watch.profiled().empty());
  }

  std::vector<std::string> Silent;
  for (const auto &[Id, Each] : Watch.profiled())
    if (!Each.IsRunning && !Each.MayBePassing &&
        !llvm::sys::fs::exists(Out.profileOf(Id)) &&
        !llvm::sys::fs::exists(Out.profileOf(Id) + ".1"))
      Silent.push_back(nameOf(Id, Each));
  if (!Silent.empty())
    Diag.warning(formatStr("no profile from {0}: a process writes none if it "
                           "ends by _exit(), exec or a signal",
                           listOf(Silent)));
  if (!Busy.empty())
    Diag.warning(formatStr("still running, and not counted below: {0}",
                           listOf(stillRunning(Watch))));
  if (!Unseen.empty())
    Diag.warning(formatStr(
        "a process ended before its binaries were seen; copy those with these "
        "build ids into {0}: {1}",
        Out.name(), listOf(std::vector(Unseen.begin(), Unseen.end()))));
  Diag.note(formatStr(
      "recorded {0} in {1}{2}\nnext: memprof-dump top {3}",
      countOf(*Count, "profile"), Out.name(),
      Copies.binaries().empty() ? "" : ", with " + listOf(Copies.binaries()),
      shellWord((Out.name().starts_with("-") ? "./" : "") + Out.name())));
  if (!Copies.failures().empty())
    return failWith(joinLines(Copies.failures().vec()));
  return Error::success();
}

/// Returns the program's wait status.
static Expected<int> record(Arguments Program, const Recording &Out,
                            Console &Diag) {
  Launcher Child;
  Keeper Copies(Out.directory());
  Observer Watch(Out, Copies);
  if (!Watch.seesEveryStart())
    keepBeforehand(Program[0], Copies);
  if (Error Err = Child.start(Program)) {
    Copies.discard();
    return Err;
  }
  int Status = follow(Child, Watch, Diag);
  Error Err = conclude(Out, Watch, Copies, Status, Diag);
  if (!Err)
    return Status;
  // The program's own failure is the one to pass on.
  Diag.error(messageOf(std::move(Err)));
  return Status ? Status : W_EXITCODE(1, 0);
}

static Expected<int> runRecord(Arguments Args, Console &Diag) {
  cl::opt<std::string> Directory(
      "output", cl::value_desc("DIR"),
      cl::desc("A new or empty directory (default: memprof-run-N)"),
      commandFlag());
  cl::alias DirectoryShort(Letter{"o"}, cl::aliasopt(Directory),
                           cl::desc("Short for --output"), cl::NotHidden);
  cl::opt<bool> ExactStacks(
      "exact-stacks",
      cl::desc("Unwind through code without frame pointers; several times "
               "slower, which stretches lifetimes"),
      commandFlag());
  cl::opt<bool> Quiet("quiet", cl::desc("No summary"), commandFlag());
  cl::list<std::string> Stray(cl::Positional, cl::desc("-- PROGRAM ARG..."),
                              commandFlag());
  Arguments Ours = Args.take_until([](StringRef Word) { return Word == "--"; });
  if (Error Err = parseWords(
          Ours, "Run a program, and keep its profiles with their binaries",
          "memprof-dump record -o run -- ./app input.txt"))
    return Err;
  if (!Stray.empty() || Ours.size() + 1 >= Args.size())
    return badUsage("expected 'record [-o DIR] -- PROGRAM ARG...'");
  // Otherwise no configuring: progress would be drawn over the program's text.
  if (Quiet)
    Diag.configure(/*Quiet=*/true, /*Verbose=*/false);

  Expected<Recording> Out = Recording::create(Directory);
  if (!Out)
    return Out.takeError();
  setRuntimeOptions(*Out, ExactStacks, Diag);
  Expected<int> Status = record(Args.drop_front(Ours.size() + 1), *Out, Diag);
  Out->abandon();
  if (!Status)
    return Status;
  Diag.finish();
  return endLike(*Status);
}

static const Command RecordCommand(90, "record", runRecord,
                                   "record -- PROGRAM ARG...",
                                   "Run a program and keep its profiles",
                                   Command::YieldsToFile);

} // namespace memprof::detail
