// Three objects of each type, in one standard container.
#include "touch.h"

#include <array>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

RECORD(InArray);
RECORD(InDeque);
RECORD(InForwardList);
RECORD(InHashMap);
RECORD(InHashSet);
RECORD(InList);
RECORD(InMap);
RECORD(InMultiSet);
RECORD(InOptional);
RECORD(InPair);
RECORD(InShared);
RECORD(InStatefulShared);
RECORD(InTuple);
RECORD(InUnique);
RECORD(InUniqueArray);
RECORD(InVector);
RECORD(Thrice);

struct Hash {
  size_t operator()(const InHashSet &) const { return 0; }
};

template <class T> struct Stateful {
  using value_type = T;
  long State = 0;
  Stateful() = default;
  template <class U> Stateful(const Stateful<U> &) {}
  T *allocate(size_t Count) { return std::allocator<T>().allocate(Count); }
  void deallocate(T *, size_t) {}
};

int main() {
  useAll(*new std::array<InArray, 3>);
  useAll(*new std::deque<InDeque>(3));
  useAll(*new std::forward_list<InForwardList>(3));
  useAll(*new std::list<InList>(3));
  useAll(*new std::vector<InVector>(3));
  InUniqueArray *Array = std::make_unique<InUniqueArray[]>(3).release();
  auto &Map = *new std::map<long, InMap>;
  auto &Set = *new std::multiset<InMultiSet>;
  auto &HashMap = *new std::unordered_map<int, InHashMap>;
  auto &HashSet = *new std::unordered_set<InHashSet, Hash>;
  for (int I = 0; I < 3; ++I) {
    use(Array[I]);
    use(Map[I]);
    use(*Set.emplace());
    use(HashMap[I]);
    use(*HashSet.emplace().first);
    use(**new std::optional<InOptional>(std::in_place));
    use((new std::pair<char, InPair>)->second);
    use(std::get<1>(*new std::tuple<long, InTuple>));
    use(*std::make_unique<InUnique>().release());
    use(**new auto(std::make_shared<InShared>()));
    use(**new auto(std::allocate_shared<InStatefulShared>(Stateful<char>())));
  }
  use(*new Thrice);
  useAll(*new std::vector<Thrice>(1));
  useAll(*new std::list<Thrice>(1));
  load((new std::list<short>(1))->front(), 5);
}
