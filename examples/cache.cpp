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

// One call for both kinds of block, so its hint depends on the caller.
[[gnu::noinline]] long *makeBlock(size_t Words) {
  long *Block = new long[Words];
  Block[0] = 0;
  return Block;
}

struct Entry {
  long *Hits;    // Used at every look-up.
  long *History; // Never looked at again: cold.
};

[[gnu::noinline]] Entry makeEntry() {
  long *Hits = makeBlock(2);
  long *History = makeBlock(120);
  return {Hits, History};
}

int main() {
  char *volatile CrashBuffer = makeCrashBuffer();
  void *volatile LegacyPool = makeLegacyPool();
  long *Counters = makeCounters();
  std::vector<Entry> Entries(4000);
  for (Entry &Each : Entries)
    Each = makeEntry();

  for (int Round = 0; Round < 12; ++Round) {
    for (int Id = 0; Id < 4000; ++Id) {
      ++Counters[lookUp(Id)];
      ++*Entries[Id].Hits;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  std::printf("%ld keys in the first bucket\n", Counters[0]);

  for (Entry &Each : Entries) {
    delete[] Each.Hits;
    delete[] Each.History;
  }
  delete[] Counters;
  std::free(LegacyPool);
  delete[] CrashBuffer;
}
