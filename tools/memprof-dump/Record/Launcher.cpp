#include "Record/Launcher.h"

#include "Process.h"

#include <array>
#include <vector>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace memprof::detail {

static sigset_t setOf(int Signal) {
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, Signal);
  return Set;
}

/// A signal does not say whether it was sent to us alone or to our process
/// group, where the program has had it already. This idle member of the group
/// answers whether it has had it too.
[[noreturn]] static void bearWitness(int Socket) {
  // Else pkill would take it for us.
  prctl(PR_SET_NAME, "signal-witness");
  for (int Signal = 0; read(Socket, &Signal, sizeof(Signal)) > 0;) {
    sigset_t Asked = setOf(Signal);
    timespec Moment{.tv_nsec = 20'000'000};
    bool Had = sigtimedwait(&Asked, nullptr, &Moment) == Signal;
    send(Socket, &Had, sizeof(Had), MSG_NOSIGNAL);
  }
  _exit(0);
}

Launcher::Launcher() {
  sigemptyset(&Awaited);
  for (int Signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGABRT,
        SIGWINCH, SIGCONT, SIGCHLD, SIGIO, SIGPWR, SIGXCPU, SIGPROF, SIGVTALRM})
    sigaddset(&Awaited, Signal);
  for (int Signal = SIGRTMIN; Signal <= SIGRTMAX; ++Signal)
    sigaddset(&Awaited, Signal);
  pthread_sigmask(SIG_BLOCK, &Awaited, nullptr);
  // Were it ignored, the program's status would be thrown away.
  struct sigaction Default = {};
  sigaction(SIGCHLD, &Default, &OnChild);
  // Orphans stay among our descendants.
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  std::array<int, 2> Ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()))
    return;
  ToWitness = Ends[0];
  Witness = fork();
  close(Ends[Witness ? 1 : 0]);
  if (!Witness)
    bearWitness(Ends[1]);
}

Launcher::~Launcher() { close(ToWitness); }

bool Launcher::reachedWholeGroup(int Signal) const {
  bool Had = false;
  return send(ToWitness, &Signal, sizeof(Signal), MSG_NOSIGNAL) > 0 &&
         read(ToWitness, &Had, sizeof(Had)) > 0 && Had;
}

Error Launcher::start(Arguments Words) {
  std::vector<const char *> Ended = Words.vec();
  Ended.push_back(nullptr);
  std::array<int, 2> Report{};
  if (pipe2(Report.data(), O_CLOEXEC))
    return inFile(Words[0], llvm::errnoAsErrorCode());
  Program = fork();
  if (!Program) {
    // SIGKILL cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigaction(SIGCHLD, &OnChild, nullptr);
    pthread_sigmask(SIG_SETMASK, &inheritedSignalMask(), nullptr);
    execvp(Ended[0], const_cast<char **>(Ended.data()));
    _exit(write(Report[1], &errno, sizeof(errno)) < 0);
  }
  int Cause = errno;
  close(Report[1]);
  bool Failed = Program < 0 || read(Report[0], &Cause, sizeof(Cause)) > 0;
  close(Report[0]);
  if (Failed)
    return inFile(formatStr("cannot run '{0}'", Words[0]),
                  std::error_code(Cause, std::generic_category()));
  return Error::success();
}

void Launcher::wait(std::chrono::milliseconds Limit) {
  timespec Timeout{Limit.count() / 1000, Limit.count() % 1000 * 1'000'000};
  siginfo_t Info;
  int Signal = sigtimedwait(&Awaited, &Info, &Timeout);
  int Outcome = 0;
  for (pid_t Child = 0; (Child = waitpid(-1, &Outcome, WNOHANG)) > 0;)
    if (Child == Program && !Status)
      Status = Outcome;
  if (Signal < 0 || Signal == SIGCHLD || Signal == SIGIO)
    return;
  Interrupted |= llvm::is_contained({SIGHUP, SIGINT, SIGQUIT, SIGTERM}, Signal);
  if (Status)
    return;
  bool HasIt = reachedWholeGroup(Signal) && getpgid(Program) == getpgrp();
  if (!HasIt && Info.si_pid != Program)
    kill(Program, Signal);
}

int endLike(int WaitStatus) {
  if (WIFEXITED(WaitStatus))
    return WEXITSTATUS(WaitStatus);
  int Signal = WTERMSIG(WaitStatus);
  // A core of ours would replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  struct sigaction Default = {};
  sigaction(Signal, &Default, nullptr);
  sigset_t Fatal = setOf(Signal);
  pthread_sigmask(SIG_UNBLOCK, &Fatal, nullptr);
  kill(getpid(), Signal);
  return 128 + Signal;
}

} // namespace memprof::detail
