// Threads that do nothing but allocate and free, from one shallow stack. This
// is the worst case for a profiler's overhead.
// usage: app THREADS ITERATIONS
#include <array>
#include <string>
#include <thread>
#include <vector>

static void replaceBlocks(long Iterations) {
  std::array<char *volatile, 256> Blocks{};
  unsigned Random = 1;
  for (long I = 0; I < Iterations; ++I) {
    Random = Random * 1664525 + 1013904223;
    char *volatile &Block = Blocks[Random >> 24];
    delete[] Block;
    Block = new char[16 + (Random >> 8) % 256];
    Block[0] = 1;
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a failure should end the run.
int main(int Count, char **Words) {
  if (Count != 3)
    return 2;
  std::vector<std::jthread> Threads(std::stoi(Words[1]));
  for (std::jthread &Each : Threads)
    Each = std::jthread(replaceBlocks, std::stol(Words[2]));
}
