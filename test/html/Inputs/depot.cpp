// One allocation of each kind that the page tells apart. Tests name its lines.
#include <cstdlib>
#include <vector>

#define KEEP [[gnu::noinline]]

#ifndef SPARE
#define SPARE 400000
#endif

static void *volatile Sink;

namespace depot {
// </script><img src=x onerror="document.title='broken'"> stays text.
KEEP char *buffer(size_t Size) { return new char[Size]; }

KEEP void busy() {
  volatile char *Bytes = buffer(500000);
  for (int I = 0; I < 500000; ++I)
    Bytes[I] = 1;
  delete[] Bytes;
}
KEEP void spare() { delete[] buffer(SPARE); }
KEEP void legacy() { Sink = std::malloc(30000); }

KEEP void fill(size_t Count) {
  std::vector<long> Items;
  while (Items.size() < Count)
    Items.push_back(1);
  Sink = Items.data();
}

struct Maker {
  KEEP void operator()() { Sink = new char[7000]; }
  KEEP void operator+=(int) { Sink = new char[9000]; }
};

struct Order {
  long Id;
  long Note;
  long Price;
  long Unread;
};

KEEP void churn() {
  for (int I = 0; I < 1000; ++I) {
    volatile Order *Next = new Order;
    Sink = const_cast<Order *>(Next);
    Next->Id = 1;
    Next->Id = 2;
    Next->Price = 3;
    delete Next;
  }
}

#ifdef LATER
KEEP void added() { Sink = new char[50000]; }
#else
KEEP void removed() { Sink = new char[20000]; }
#endif
} // namespace depot

int main() {
  depot::busy();
  depot::spare();
  depot::legacy();
  depot::fill(3000);
  depot::Maker Make;
  Make();
  Make += 1;
  depot::churn();
#ifdef LATER
  depot::added();
#else
  depot::removed();
#endif
}
