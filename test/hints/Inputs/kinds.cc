// One allocation of each kind. What use() has not touched is cold.
#include <cstdlib>
#define NOINLINE __attribute__((noinline))
char *volatile Escaped;
namespace NS {
inline char *small() {
  return new char[1024];
}
NOINLINE char *cold() {
  return small();
}
NOINLINE char *warm() {
  return new char[128];
}
NOINLINE char *both() {
  return new char[2048];
}
NOINLINE char *through() {
  Escaped = both();
  return Escaped;
}
NOINLINE char *plain() {
  return static_cast<char *>(malloc(512));
}
NOINLINE char *nested(int Depth) {
  Escaped = Depth ? nested(Depth - 1) : new char[256];
  return Escaped;
}
} // namespace NS
NOINLINE void use(volatile char *Block) {
  for (int I = 0; I < 100000; ++I)
    *Block = 1;
}
int main(int Count, char **) {
  Escaped = NS::cold();
  Escaped = NS::plain();
  Escaped = NS::through();
  use(NS::warm());
  use(NS::through());
  for (int Depth = 1; Depth <= Count + 1; ++Depth)
    if (char *Block = NS::nested(Depth); Depth == 1)
      use(Block);
}
