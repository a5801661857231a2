// A program with one allocation of each kind that a heap profile can expose.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

// Kept ready for a crash that never comes: cold.
[[gnu::noinline]] char *makeCrashBuffer() { return new char[1 << 20]; }

// Read and written all the time.
[[gnu::noinline]] long *makeCounters() { return new long[64](); }

// As cold, but clang can give hints only to operator new.
[[gnu::noinline]] void *makeLegacyPool() { return std::malloc(1 << 18); }

// Many tiny vectors that die at once.
[[gnu::noinline]] size_t lookUp(int Id) {
  std::vector<char> Key(32);
  return std::snprintf(Key.data(), Key.size(), "entry-%d", Id) * Id % 64;
}

int main() {
  char *volatile CrashBuffer = makeCrashBuffer();
  void *volatile LegacyPool = makeLegacyPool();
  long *Counters = makeCounters();
  for (int Id = 0; Id < 20000; ++Id)
    ++Counters[lookUp(Id)];
  std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  std::printf("%ld keys in the first bucket\n", Counters[0]);
  delete[] Counters;
  std::free(LegacyPool);
  delete[] CrashBuffer;
}
