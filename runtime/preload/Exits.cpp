#include "Exits.h"

#include "Heap.h"
#include "Modules.h"
#include "Profiler.h"

#include <cstdarg>
#include <cstdlib>

#include <unistd.h>

namespace memprof::preload {

using Words = char *const *;
using MainFunction = int(int, char **, char **);

static void (*NextExit)(int);
static int (*NextDaemon)(int, int);
static int (*NextExecve)(const char *, Words, Words);
static int (*NextExecvpe)(const char *, Words, Words);
static int (*NextFexecve)(int, Words, Words);
static int (*NextExecveat)(int, const char *, Words, Words, int);
static int (*NextStartMain)(MainFunction *, int, char **, void *, void *,
                            void *, void *);

static bool IsCatchingExits;
static MainFunction *ProgramMain;

void findExitFunctions() {
  if (NextExit)
    return;
  findNext(NextDaemon, "daemon");
  findNext(NextExecve, "execve");
  findNext(NextExecvpe, "execvpe");
  findNext(NextFexecve, "fexecve");
  findNext(NextExecveat, "execveat");
  findNext(NextStartMain, "__libc_start_main");
  findNext(NextExit, "_exit");
}

void catchExits() {
  IsCatchingExits = true;
  // These are registered before all others, so they run last.
  on_exit([](int, void *) { stopRecording(); }, nullptr);
  at_quick_exit(stopRecording);
  setDeathCallback(stopRecording);
}

/// The runtime writes its profile in the destructor of a global. A handler that
/// is to run before that must be registered after the program's constructors.
static int beforeMain(int Count, char **Arguments, char **Environment) {
  on_exit(
      [](int, void *) {
        reportNewModules();
        openRawProfile();
      },
      nullptr);
  // This is a tail call, so it adds no frame to the program's stacks.
  return ProgramMain(Count, Arguments, Environment);
}

int wrapStartMain(MainFunction *, int, char **, void *, void *, void *, void *)
    EXPORT_AS("__libc_start_main");
int wrapStartMain(MainFunction *Main, int Count, char **Arguments, void *Init,
                  void *Fini, void *LoaderFini, void *StackEnd) {
  findExitFunctions();
  ProgramMain = Main;
  return NextStartMain(IsCatchingExits ? beforeMain : Main, Count, Arguments,
                       Init, Fini, LoaderFini, StackEnd);
}

static void exitAtOnce(int Status) {
  findExitFunctions();
  if (IsCatchingExits)
    stopRecording();
  NextExit(Status);
}

void wrapExit(int) EXPORT_AS("_exit");
void wrapExit(int Status) { exitAtOnce(Status); }

void wrapStandardExit(int) EXPORT_AS("_Exit");
void wrapStandardExit(int Status) { exitAtOnce(Status); }

/// The parent leaves by an _exit inside the C library.
int wrapDaemon(int, int) EXPORT_AS("daemon");
int wrapDaemon(int KeepDirectory, int KeepStreams) {
  findExitFunctions();
  finishTable();
  resumeOtherThreads();
  return NextDaemon(KeepDirectory, KeepStreams);
}

template <typename Fn> static int execute(Fn *const &Next, auto... Arguments) {
  findExitFunctions();
  // The usual child of fork and exec is not worth a walk over its parent's
  // heap.
  if (!isIdleChild())
    finishTable();
  int Result = Next(Arguments...);
  resumeOtherThreads();
  return Result;
}

// The C library's exec functions do not call each other by their symbols, so
// each needs a wrapper.
int wrapExecve(const char *, Words, Words) EXPORT_AS("execve");
int wrapExecve(const char *Path, Words Arguments, Words Environment) {
  return execute(NextExecve, Path, Arguments, Environment);
}

int wrapExecvpe(const char *, Words, Words) EXPORT_AS("execvpe");
int wrapExecvpe(const char *Name, Words Arguments, Words Environment) {
  return execute(NextExecvpe, Name, Arguments, Environment);
}

int wrapFexecve(int, Words, Words) EXPORT_AS("fexecve");
int wrapFexecve(int File, Words Arguments, Words Environment) {
  return execute(NextFexecve, File, Arguments, Environment);
}

int wrapExecveat(int, const char *, Words, Words, int) EXPORT_AS("execveat");
int wrapExecveat(int Directory, const char *Path, Words Arguments,
                 Words Environment, int Flags) {
  return execute(NextExecveat, Directory, Path, Arguments, Environment, Flags);
}

int wrapExecv(const char *, Words) EXPORT_AS("execv");
int wrapExecv(const char *Path, Words Arguments) {
  return execute(NextExecve, Path, Arguments, environ);
}

int wrapExecvp(const char *, Words) EXPORT_AS("execvp");
int wrapExecvp(const char *Name, Words Arguments) {
  return execute(NextExecvpe, Name, Arguments, environ);
}

static int executeList(const decltype(NextExecve) &Next, bool HasEnvironment,
                       const char *File, char *First, va_list Rest) {
  va_list Counted;
  va_copy(Counted, Rest);
  size_t Count = 1;
  for (char *Word = First; Word; Word = va_arg(Counted, char *))
    ++Count;
  va_end(Counted);
  auto **Arguments =
      static_cast<char **>(__builtin_alloca(Count * sizeof(char *)));
  for (size_t I = 0; I < Count; ++I)
    Arguments[I] = I ? va_arg(Rest, char *) : First;
  return execute(Next, File, Arguments,
                 HasEnvironment ? va_arg(Rest, Words) : environ);
}

#define WRAP_EXECL(Name, Symbol, Next, HasEnvironment)                         \
  int Name(const char *, char *, ...) EXPORT_AS(Symbol);                       \
  int Name(const char *File, char *First, ...) {                               \
    va_list Rest;                                                              \
    va_start(Rest, First);                                                     \
    int Result = executeList(Next, HasEnvironment, File, First, Rest);         \
    va_end(Rest);                                                              \
    return Result;                                                             \
  }
WRAP_EXECL(wrapExecl, "execl", NextExecve, false)
WRAP_EXECL(wrapExecle, "execle", NextExecve, true)
WRAP_EXECL(wrapExeclp, "execlp", NextExecvpe, false)
#undef WRAP_EXECL

} // namespace memprof::preload
