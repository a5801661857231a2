// The allocating half of the program in main.cpp. Tests depend on its lines.

[[gnu::always_inline]] inline char *inner(unsigned Size) {
  return new char[Size];
}

[[gnu::noinline]] char *idle(unsigned Size) {
  char *Block = inner(Size);
  return Block;
}

[[gnu::noinline]] char *busy(unsigned Size) {
  char *Block = new char[Size];
  for (unsigned I = 0; I < 1000 * Size; ++I)
    static_cast<volatile char *>(Block)[I % Size] = 1;
  return Block;
}
