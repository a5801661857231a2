// A small library with inlining, a method and a lambda, for the DWARF fuzzer.
void sink(int);

struct Counter {
  int Value;
  void bump();
};

inline void twice(int Value) {
  sink(Value);
  sink(Value + 1);
}

void Counter::bump() {
  auto Step = [this] { twice(++Value); };
  if (Value)
    Step();
  twice(Value);
}
