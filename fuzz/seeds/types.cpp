// A little of everything that a layout can have.
struct Plain {
  unsigned Low : 3, High : 9;
  union {
    long Number;
    char Text[2][8];
  };
  void (*Call)(int, ...);
  int Plain::*Which;
};
struct Elsewhere {
  Elsewhere();
  long Value;
};
struct Joined : virtual Plain {
  const Elsewhere Part;
  enum class Kind : char { One } Is;
};
template <class T, int N> struct Node {
  Node *Next;
  T Value;
  alignas(T) char Storage[N * sizeof(T)];
};
template <class T> struct Pool {
  T *allocate() { return static_cast<T *>(operator new(sizeof(T))); }
};
typedef Node<Plain, 2> Link;

void *Kept[3];
void make() {
  Kept[0] = new Joined{};
  Kept[1] = new Link[2];
  Kept[2] = Pool<Link>().allocate();
}
