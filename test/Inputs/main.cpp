// With store.cpp, a program that never touches three blocks of 1111 bytes and
// keeps writing to one of 24. Tests depend on its lines.

char *idle(unsigned Size);
char *busy(unsigned Size);

static char *volatile Escaped;
static volatile int Rounds = 3;

int main() {
  for (int I = 0; I < Rounds; ++I) {
    Escaped = idle(1111);
    delete[] Escaped;
  }
  Escaped = busy(24);
  delete[] Escaped;
}
