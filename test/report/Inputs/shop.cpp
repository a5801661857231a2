// One allocation of each kind that reports tell apart. Tests name its lines.
#include <cstdlib>
#include <vector>

#define KEEP [[gnu::noinline]]

static void *volatile Sink;

namespace shop {
KEEP void reserve() { Sink = new char[500000]; }

KEEP void *wrapper(size_t Size) { return std::malloc(Size); }
KEEP void legacy() { Sink = wrapper(300000); }

KEEP void fill(size_t Count) {
  std::vector<long> Items(Count, 1);
  Sink = Items.data();
}
KEEP void large() { fill(3000); }
KEEP void small() { fill(1000); }

KEEP void churn() {
  for (int I = 0; I < 1000; ++I) {
    auto *Fields = new long[4];
    Sink = Fields;
    volatile long *Touched = Fields;
    Touched[0] = 1;
    Touched[0] = 2;
    Touched[2] = 3;
    delete[] Fields;
  }
}

KEEP void descend(int Levels) {
  if (Levels)
    descend(Levels - 1);
  else
    Sink = new char[7000];
}
} // namespace shop

int main() {
  shop::reserve();
  delete[] static_cast<char *>(Sink);
  shop::legacy();
  std::free(Sink);
  shop::large();
  shop::small();
  shop::churn();
  shop::descend(100);
}
