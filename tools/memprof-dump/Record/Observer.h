// Learning which binaries the profiled processes run.
//
// A raw profile has build ids and no paths, and a process may be gone within a
// millisecond. But the runtime opens two files that we choose: one of options
// as it starts, and its profile as it ends. A lease on a file makes whoever
// opens it wait, and sends us SIGIO, so that we can look at its mappings then.
// Forked children, and all where a file system has no leases, are seen only by
// looking from time to time.
#pragma once

#include "Record/Keeper.h"
#include "Record/ProcessTree.h"
#include "Record/Recording.h"

#include <map>

namespace memprof::detail {

/// While it lives, an open of the file for writing waits; with F_WRLCK, any.
class Lease {
public:
  Lease() = default;
  /// Creates the file. Is false if that or the lease is refused.
  Lease(const std::string &Path, int Kind);
  Lease(Lease &&Other) noexcept { *this = std::move(Other); }
  Lease &operator=(Lease &&Other) noexcept;
  ~Lease();

  explicit operator bool() const { return Descriptor >= 0; }
  bool isAwaited() const;

private:
  int Descriptor = -1;
  int Kind = 0;
};

class Observer {
public:
  /// SIGIO must be blocked, and look() be called whenever it arrives.
  Observer(const Recording &Out, Keeper &Copies);
  Observer(const Observer &) = delete;
  ~Observer();

  /// Whether no program can start unseen.
  bool seesEveryStart() const { return static_cast<bool>(Gate); }

  /// Keeps the binaries of every profiled descendant, and lets go those that
  /// wait. Returns the descendants.
  std::vector<ProcessInfo> look();

  struct Profiled {
    std::string Program;
    uint64_t StartTime = 0;
    /// It may be a fork that is about to exec, and owes no profile.
    bool MayBePassing = false;
    bool IsRunning = false;
    Lease OnProfile;
    uint64_t StackStart = 0;
  };
  const std::map<pid_t, Profiled> &profiled() const { return Processes; }

private:
  Lease renewGate();
  void inspect(const ProcessInfo &Info);

  const Recording &Out;
  Keeper &Copies;
  Lease Gate;
  std::map<pid_t, Profiled> Processes;
};

} // namespace memprof::detail
