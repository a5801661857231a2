// Allocates, and then does what its arguments say, in order.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>
#include <sys/wait.h>
#include <unistd.h>

extern "C" int __memprof_profile_dump(); // NOLINT: the runtime names it
char *volatile Sink;
volatile sig_atomic_t Signals;

[[gnu::noinline]] void descend(int Depth) {
  if (Depth)
    descend(Depth - 1);
  else
    Sink = new char[1234];
}

// Says how often it was interrupted.
void awaitInterrupt() {
  std::signal(SIGINT, [](int) { Signals = Signals + 1; });
  std::puts("ready");
  std::fflush(stdout);
  while (!Signals)
    usleep(1000);
  for (int Left = 200; Left; --Left)
    usleep(1000);
  std::printf("interrupts: %d\n", Signals);
}

int main(int Count, char **Words) {
  descend(100);
  for (int I = 1; I < Count; ++I) {
    std::string_view Word = Words[I];
    if (Word == "fork" && !fork())
      return 0;
    if (Word == "dump")
      __memprof_profile_dump();
    if (Word == "vanish")
      _exit(0);
    if (Word == "await")
      awaitInterrupt();
    if (Word == "linger")
      std::puts("ready"), std::fflush(stdout), sleep(3);
    if (Word == "plugin")
      reinterpret_cast<void (*)()>(
          dlsym(dlopen(Words[++I], RTLD_NOW), "fromPlugin"))();
  }
  wait(nullptr);
}
