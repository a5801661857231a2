// An order book whose records are larger than they need to be. docs/fields.md
// finds out which members are to blame.
#include <cstdio>
#include <map>

struct Order {
  bool IsOpen;
  double Price;
  char Note[96];
  bool IsBuy;
  long Quantity;
  int Venue;

  explicit Order(long Id)
      : IsOpen(Id % 4 != 0), Price(100.0 + Id % 7), IsBuy(Id % 2 == 0),
        Quantity(Id % 50), Venue(Id % 3) {}
};

using Book = std::map<long, Order>;

__attribute__((noinline)) static double exposure(const Book &Orders) {
  double Sum = 0;
  for (const auto &[Id, Each] : Orders)
    if (Each.IsOpen)
      Sum += (Each.IsBuy ? Each.Price : -Each.Price) * Each.Quantity;
  return Sum;
}

int main() {
  Book Orders;
  for (long Id = 0; Id < 10000; ++Id)
    Orders.try_emplace(Id, Id);
  for (int Tick = 0; Tick < 20; ++Tick) {
    Orders.at(Tick).IsOpen = false;
    std::fprintf(stderr, "%.0f%c", exposure(Orders), Tick < 19 ? ' ' : '\n');
  }
}
