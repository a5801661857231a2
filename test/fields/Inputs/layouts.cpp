// A type for each feature of a layout, and for each way of allocating by hand.
#include "touch.h"

#include <cstdlib>
#include <new>

#include <pthread.h>

struct Base {
  long Inherited;
};
struct Empty {};
struct Point {
  long X, Y;
};
struct Derived : Empty, Base {
  Point At;
  Point Path[2];
  static long Count;
};
struct Shape {
  virtual ~Shape() {}
  long Area;
};
struct Left : virtual Base {
  long OfLeft;
};
struct Right : virtual Base {
  long OfRight;
};
struct Diamond : Left, Right {
  long Own;
};
struct Variant {
  long Tag;
  union {
    long Number;
    char Text[16];
  };
};
struct Bits {
  unsigned Low : 3, High : 9;
  long Alone;
};
struct Triple {
  int A, B, C;
};
struct Counted {
  long First, Second;
  ~Counted() { load(First, 0); }
};
struct Word {
  long Only;
  ~Word() { load(Only, 0); }
};
struct alignas(64) Aligned {
  long Value;
  ~Aligned() { load(Value, 0); }
};
struct OwnNew {
  long Value;
  NOINLINE static void *operator new(size_t Size) { return malloc(Size); }
};
namespace outer {
struct Scoped {
  long Value;
};
} // namespace outer

RECORD(InChain);
RECORD(InChunk);
RECORD(InPool);
RECORD(InShare);
template <class T> struct Link {
  Link *Next;
  T Value;
};
template <class T> struct Chunk {
  long Used;
  alignas(T) char Storage[2 * sizeof(T)];
};
template <class T> struct Share {
  struct Block {
    long Owners;
    T Value;
  };
};
template <class T> struct Tagged {
  long Tag;
  T Value;
};
NOINLINE void *checkedMalloc(size_t Size) { return malloc(Size); }
template <class T> struct Pool {
  NOINLINE T *allocate(size_t Count) {
    return static_cast<T *>(checkedMalloc(Count * sizeof(T)));
  }
};

struct Locked {
  pthread_mutex_t Lock;
  long Count;
};

#define BOTH (load((new Base)->Inherited, 1), load((new Point)->Y, 2))

int main() {
  auto *Both = new Derived;
  load(Both->Inherited, 1), load(Both->At.Y, 2), load(Both->Path[1].X, 3);
  load((new Shape)->Area, 4);
  auto *Joined = new Diamond;
  load(Joined->Inherited, 5), load(Joined->OfRight, 6);
  load((new Variant)->Number, 7);
  load((new Bits)->Alone, 8);
  load((new Triple[4])[1].B, 9);
  load((new Counted[3])[2].Second, 10);
  load((new Word[3])[0].Only, 11);
  load((new Aligned[2])[1].Value, 12);
  load((new OwnNew)->Value, 13);
  load((new (std::nothrow) outer::Scoped)->Value, 14);

  use((new Link<InChain>)->Value);
  use(*new ((new Chunk<InChunk>)->Storage + sizeof(InChunk)) InChunk);
  use(*new (Pool<InPool>().allocate(2) + 1) InPool);
  use((new Share<InShare>::Block)->Value);
  load((new Tagged<Point>)->Value.X, 15);
  load((new Locked)->Count, 16);
  BOTH;
}
