// Running a program under the preloaded library, and checking what it left.
#pragma once

#include "Record/Environment.h"
#include "Record/Launcher.h"
#include "Record/RequestServer.h"
#include "Record/TableWatcher.h"

namespace memprof::detail {

class Recorder {
public:
  Recorder(const Recording &Out, bool ExactStacks, Diagnostics &Diag)
      : Out(Out), Diag(Diag), Copier(Out.directory()), Server(Out, Copier),
        Environment(Out, Server.address(), ExactStacks, Diag),
        Tables(Out.directory()) {}

  /// Runs the program to its end, and returns its wait status. It also waits
  /// for the profiled processes that outlive the program. If that takes long,
  /// it calls \p OnLongWait with their names.
  Expected<int> run(ArrayRef<const char *> Words, const sigset_t &SignalMask,
                    llvm::function_ref<void(ArrayRef<std::string>)> OnLongWait);

  /// Checks the files of the run, and warns of anything that is missing.
  /// Returns the number of profiles, or an error if there is none.
  Expected<size_t> finish(ArrayRef<const char *> Words);

  const BinaryCopier &copier() const { return Copier; }

private:
  std::vector<std::string> runningProcesses() const;
  void copyMissedModules(std::set<std::string> &Missing);
  void warnOfIncompleteTables();
  Error explainNoProfile() const;

  const Recording &Out;
  Diagnostics &Diag;
  Launcher Child;
  BinaryCopier Copier;
  RequestServer Server;
  RecordEnvironment Environment;
  TableWatcher Tables;
};

} // namespace memprof::detail
