#include "Record/Observer.h"

#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace memprof::detail {

Lease::Lease(const std::string &Path, int Kind)
    : Descriptor(
          open(Path.c_str(), O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0660)),
      Kind(Kind) {
  if (Descriptor >= 0 && fcntl(Descriptor, F_SETLEASE, Kind))
    close(std::exchange(Descriptor, -1));
}

Lease &Lease::operator=(Lease &&Other) noexcept {
  std::swap(Descriptor, Other.Descriptor);
  std::swap(Kind, Other.Kind);
  return *this;
}

Lease::~Lease() {
  if (Descriptor >= 0)
    close(Descriptor);
}

bool Lease::isAwaited() const {
  return Descriptor >= 0 && fcntl(Descriptor, F_GETLEASE) != Kind;
}

Observer::Observer(const Recording &Out, Keeper &Copies)
    : Out(Out), Copies(Copies) {
  renewGate();
}

Observer::~Observer() { unlink(Out.optionsFile().c_str()); }

/// Returns the old lease. Whoever comes from now on waits at the new one.
Lease Observer::renewGate() {
  std::string Next = Out.optionsFile() + ".next";
  Lease Fresh(Next, F_WRLCK);
  if (fs::rename(Next, Out.optionsFile()))
    Fresh = {};
  return std::exchange(Gate, std::move(Fresh));
}

void Observer::inspect(const ProcessInfo &Info) {
  std::string Program = programOf(Info.Id);
  if (!Copies.keepIfProfiled(Program, codeFilesOf(Info.Id)))
    return;
  Profiled &Known = Processes[Info.Id];
  Known.MayBePassing = false;
  // A program may also exec itself, and would then overwrite its own dumps.
  bool HasNewStack = Known.StackStart && Info.StackStart &&
                     Known.StackStart != Info.StackStart;
  if (Known.StartTime != Info.StartTime || Known.Program != Program ||
      HasNewStack) {
    auto Parent = Processes.find(Info.Parent);
    Known = {Program, Info.StartTime,
             Parent != Processes.end() && Parent->second.Program == Program};
    Known.OnProfile = Lease(Out.vacateProfileOf(Info.Id), F_RDLCK);
  }
  Known.IsRunning = true;
  if (Info.StackStart)
    Known.StackStart = Info.StackStart;
  // A handler could interrupt the wait, and the runtime would not try again.
  if (Info.CatchesSignals)
    Known.OnProfile = {};
}

std::vector<ProcessInfo> Observer::look() {
  // These are let go only after the look, and were waiting before it.
  std::vector<Lease> Awaited;
  if (Gate.isAwaited())
    Awaited.push_back(renewGate());
  for (auto &[Id, Each] : Processes) {
    Each.IsRunning = false;
    if (Each.OnProfile.isAwaited())
      Awaited.push_back(std::move(Each.OnProfile));
  }
  std::vector<ProcessInfo> All = descendants();
  for (const ProcessInfo &Info : All)
    inspect(Info);
  for (auto &[Id, Each] : Processes)
    if (!Each.IsRunning)
      Each.OnProfile = {};
  return All;
}

} // namespace memprof::detail
