// Running a program as if nothing stood between it and our caller.
#pragma once

#include "Commands.h"

#include <chrono>
#include <csignal>
#include <optional>

namespace memprof::detail {

/// From its making to our exit, no signal that can be passed on ends us.
class Launcher {
public:
  Launcher();
  Launcher(const Launcher &) = delete;
  ~Launcher();

  /// The program gets our environment, and the signal state that we were given.
  Error start(Arguments Words);

  /// Returns after \p Limit, or sooner upon a signal: SIGIO, a child's end, or
  /// one for the program, which is passed on.
  void wait(std::chrono::milliseconds Limit);

  /// As waitpid gave it, once the program has ended.
  std::optional<int> status() const { return Status; }
  /// Whether we have been asked to end, as by Ctrl-C.
  bool interrupted() const { return Interrupted; }
  /// The one child of ours that is no part of the program.
  pid_t witness() const { return Witness; }

private:
  bool reachedWholeGroup(int Signal) const;

  sigset_t Awaited{};
  struct sigaction OnChild = {};
  pid_t Witness = -1;
  int ToWitness = -1;
  pid_t Program = -1;
  std::optional<int> Status;
  bool Interrupted = false;
};

/// The exit status in \p WaitStatus. If that tells of a signal, dies of it.
int endLike(int WaitStatus);

} // namespace memprof::detail
