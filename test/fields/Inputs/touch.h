// Loads that happen a known number of times. The programs free, clear and copy
// nothing that they count, since the runtime miscounts those.
#define NOINLINE __attribute__((noinline))
#define RECORD(Name)                                                           \
  struct Name {                                                                \
    long Often;                                                                \
    char Never[40];                                                            \
    long Once;                                                                 \
    Name() {}                                                                  \
    Name(const Name &) {}                                                      \
    bool operator==(const Name &Other) const { return this == &Other; }        \
    bool operator<(const Name &Other) const { return this < &Other; }          \
  }

template <class T> NOINLINE void load(const T &Field, int Times) {
  while (Times--) [[maybe_unused]]
    T Value = *static_cast<const volatile T *>(&Field);
}
template <class T> void use(const T &Object) {
  load(Object.Often, 20);
  load(Object.Once, 1);
}
template <class C> void useAll(const C &Container) {
  for (const auto &Object : Container)
    use(Object);
}
