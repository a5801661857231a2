#include "Hints/ContextDisambiguation.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace memprof::detail {

namespace {
/// A context of the file that `merge` writes.
struct Merged {
  ContextId First;
  FrameCursor Next;
  uint64_t Bytes = 0;
  /// A hash of its frames, whether inlined or not.
  uint64_t Identity = 0;
  uint32_t ChainLength = 0;
  /// The frames before Next, and whether some were repeats.
  uint32_t Taken = 0;
  bool Recursed = false;
  /// That of the last frame taken.
  uint64_t Key = 0;
  ContextDisambiguation Result;
};

/// Splits the contexts by their first frame, then each part by its second, and
/// so on while a part has both cold contexts and others.
class Splitter {
public:
  Splitter(const MatchedFrames &View, const Thresholds &Limits)
      : View(View), P(View.profile()), Limits(Limits) {}

  Table<ContextId, ContextDisambiguation> run() {
    sum();
    std::vector<Merged *> All = resolveDuplicates();
    if (!All.empty())
      Pending.emplace_back(All);
    while (!Pending.empty())
      split(Pending.pop_back_val());

    Table<ContextId, ContextDisambiguation> Results(P.Contexts.size());
    for (ContextId Id : P.Contexts.ids()) {
      if (SumOf[Id] == None<uint32_t>)
        continue;
      ContextDisambiguation &Own = Results[Id] = Sums[SumOf[Id]].Result;
      if (Own.Class != AllocClass::Cold &&
          classify(P.Contexts[Id].Stats, Limits) == AllocClass::Cold)
        Own.Tied = Tie::SameFrames;
    }
    return Results;
  }

private:
  using Part = llvm::MutableArrayRef<Merged *>;

  void sum() {
    KeyTable<> Stacks;
    std::map<uint32_t, Mib> Totals; // Of the few sums that have several terms.
    for (ContextId Id : P.Contexts.ids()) {
      FrameCursor Leaf = View.framesOf(Id);
      uint64_t Identity = 0;
      uint64_t Inlining = 0;
      for (FrameCursor Position = Leaf; Position; ++Position) {
        Identity = hashWord(View.keyOf(*Position), Identity);
        Inlining = hashWord(Position.frame().Inline, Inlining);
      }
      SumOf.add(Leaf ? Stacks.intern(hashWord(Inlining, Identity))
                     : None<uint32_t>);
      if (!Leaf)
        continue;
      if (uint32_t Index = SumOf[Id]; Index < Sums.size())
        Totals.try_emplace(Index, P.Contexts[Sums[Index].First].Stats)
            .first->second.add(P.Contexts[Id].Stats);
      else
        Sums.push_back({.First = Id,
                        .Next = Leaf,
                        .Identity = Identity,
                        .ChainLength = P.Locations[(*Leaf).Place].FrameCount});
    }
    for (auto [Index, Sum] : llvm::enumerate(Sums)) {
      auto It = Totals.find(Index);
      const Mib &Stats =
          It == Totals.end() ? P.Contexts[Sum.First].Stats : It->second;
      Sum.Bytes = Stats[Field::TotalSize];
      Sum.Result.Class = classify(Stats, Limits);
    }
  }

  /// Of contexts that differ only in what was inlined, clang keeps the largest,
  /// and on a tie one that is not cold.
  std::vector<Merged *> resolveDuplicates() {
    KeyTable<> Identities;
    std::vector<Merged *> Kept;
    auto Rank = [](const Merged &M) {
      return std::pair(M.Bytes, M.Result.Class != AllocClass::Cold);
    };
    for (Merged &Sum : Sums) {
      uint32_t Index = Identities.intern(Sum.Identity);
      if (Index == Kept.size())
        Kept.push_back(&Sum);
      else if (Rank(Sum) > Rank(*Kept[Index]))
        Kept[Index] = &Sum;
    }
    // A twin is at a call of its own, where it takes the class that was kept.
    std::vector<Merged *> All;
    for (Merged &Sum : Sums) {
      Sum.Result.Class = Kept[Identities.find(Sum.Identity)]->Result.Class;
      All.push_back(&Sum);
    }
    return All;
  }

  /// Cloning follows calls, and cannot count how often one repeats.
  void take(Merged &M) const {
    M.Key = View.keyOf(*M.Next);
    for (++M.Taken, ++M.Next;
         M.Next && M.Taken >= M.ChainLength && View.keyOf(*M.Next) == M.Key;
         ++M.Next) {
      ++M.Taken;
      M.Recursed = true;
    }
  }

  /// The members of \p Group have had the same frames so far.
  void split(Part Group) {
    unsigned Classes = 0;
    bool Recursed = false;
    for (const Merged *M : Group) {
      Classes |= 1U << static_cast<unsigned>(M->Result.Class);
      Recursed |= M->Recursed;
    }
    bool Agree = std::has_single_bit(Classes);
    bool HasCold = Classes >> static_cast<unsigned>(AllocClass::Cold) & 1;
    bool InChain = false;
    for (Merged *M : Group) {
      InChain |= M->Taken < M->ChainLength;
      if (!Agree)
        continue;
      M->Result.Unanimous = M->Result.Frames <= M->ChainLength;
      M->Result.Frames = std::max(M->Result.Frames, M->ChainLength);
    }
    if (Agree || (!HasCold && !InChain))
      return;

    auto Ended = std::ranges::partition(
        Group, [](const Merged *M) { return static_cast<bool>(M->Next); });
    for (Merged *M : Ended)
      if (M->Result.Class == AllocClass::Cold)
        M->Result.Tied = Recursed ? Tie::Recursion : Tie::Prefix;
    Group = Group.drop_back(Ended.size());
    for (Merged *M : Group) {
      M->Result.Frames = M->Taken + 1;
      take(*M);
    }
    if (!std::ranges::is_sorted(Group, {}, &Merged::Key))
      std::ranges::sort(Group, {}, &Merged::Key);
    while (!Group.empty()) {
      size_t Size =
          std::ranges::upper_bound(Group, Group[0]->Key, {}, &Merged::Key) -
          Group.begin();
      Pending.push_back(Group.take_front(Size));
      Group = Group.drop_front(Size);
    }
  }

  const MatchedFrames &View;
  const Profile &P;
  const Thresholds &Limits;
  std::vector<Merged> Sums;
  Table<ContextId, uint32_t> SumOf;
  llvm::SmallVector<Part> Pending;
};
} // namespace

Table<ContextId, ContextDisambiguation>
disambiguateContexts(const MatchedFrames &View, const Thresholds &Limits) {
  return Splitter(View, Limits).run();
}

} // namespace memprof::detail
