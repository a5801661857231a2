#include "Hints/ContextDisambiguation.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace memprof::detail {

namespace {
/// A frame of a context's callers, and its distance from the leaf.
struct CallerFrame {
  uint64_t Key;
  uint32_t Depth;
};

/// A context of the file that `merge` writes.
struct Merged {
  ContextId First;
  FrameCursor Next;
  uint64_t Bytes = 0;
  /// A hash of its frames that ignores whether they were inlined.
  uint64_t Identity = 0;
  uint32_t ChainLength = 0;
  /// The number of frames that were compared so far, and the key of the last.
  uint32_t Taken = 0;
  uint64_t Key = 0;
  /// Once the inline chain is compared, these are the frames that remain, root
  /// first and without cycles.
  std::vector<CallerFrame> Callers;
  bool Recursed = false;
  ContextDisambiguation Result;

  bool isCold() const { return Result.Class == AllocClass::Cold; }
  bool hasMoreFrames() const { return Next || !Callers.empty(); }
};

/// Splits the contexts by their first frame, then each part by its second, and
/// so on while a part has both cold contexts and others.
class Splitter {
public:
  Splitter(const MatchedFrames &View, const Thresholds &Limits,
           const ColdShares &Shares)
      : View(View), P(View.profile()), Limits(Limits), Shares(Shares) {}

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
    std::map<uint32_t, Mib> Totals; // Only sums of several terms are here.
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
    // A duplicate has a call of its own, which gets the class that was kept.
    std::vector<Merged *> All;
    for (Merged &Sum : Sums) {
      Sum.Result.Class = Kept[Identities.find(Sum.Identity)]->Result.Class;
      All.push_back(&Sum);
    }
    return All;
  }

  /// Reads the frames after the inline chain. From each frame, it goes on after
  /// the last occurrence of that frame, which removes the cycles.
  void readCallers(Merged &M) const {
    std::vector<uint64_t> Keys = {M.Key};
    for (; M.Next; ++M.Next)
      Keys.push_back(View.keyOf(*M.Next));
    KeyTable<> Distinct;
    std::vector<uint32_t> Last(Keys.size());
    for (auto [Index, Key] : llvm::enumerate(Keys))
      Last[Distinct.intern(Key)] = Index;
    for (uint32_t Index = Last[0] + 1; Index < Keys.size();
         Index = Last[Distinct.find(Keys[Index])] + 1)
      M.Callers.push_back({Keys[Index], M.Taken + Index});
    std::ranges::reverse(M.Callers);
    M.Recursed = Distinct.size() < Keys.size();
  }

  void takeFrame(Merged &M) const {
    if (M.Next) {
      M.Key = View.keyOf(*M.Next);
      ++M.Next;
      ++M.Taken;
    } else {
      M.Key = M.Callers.back().Key;
      M.Taken = M.Callers.back().Depth;
      M.Callers.pop_back();
    }
    M.Result.Frames = M.Taken;
  }

  /// A threshold of 100 is turned off.
  static bool isMostlyCold(Part Group, unsigned Percent) {
    __uint128_t Cold = 0;
    __uint128_t All = 0;
    for (const Merged *M : Group) {
      Cold += M->isCold() ? M->Bytes : 0;
      All += M->Bytes;
    }
    return Percent < 100 && Cold && Cold * 100 >= All * Percent;
  }

  /// Takes the contexts that have no more frames out of \p Group, and marks the
  /// cold ones as tied.
  Part dropEnded(Part Group) const {
    bool Recursed = false;
    for (Merged *M : Group) {
      if (M->Next && M->Taken == M->ChainLength)
        readCallers(*M);
      Recursed |= M->Recursed;
    }
    auto Ended = std::ranges::partition(Group, &Merged::hasMoreFrames);
    if (!Ended.empty() && !isMostlyCold(Group, Shares.Cloning))
      for (Merged *M : Ended)
        if (M->isCold())
          M->Result.Tied = Recursed ? Tie::Recursion : Tie::Prefix;
    return Group.drop_back(Ended.size());
  }

  /// The members of \p Group have had the same frames so far.
  void split(Part Group) {
    auto IsAtCall = [](const Merged *M) { return M->Taken == M->ChainLength; };
    if (llvm::all_of(Group, IsAtCall) && isMostlyCold(Group, Shares.Matching))
      for (Merged *M : Group)
        M->Result.Class = AllocClass::Cold;

    unsigned Classes = 0;
    for (const Merged *M : Group)
      Classes |= 1U << static_cast<unsigned>(M->Result.Class);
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

    Group = dropEnded(Group);
    for (Merged *M : Group)
      takeFrame(*M);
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
  const ColdShares &Shares;
  std::vector<Merged> Sums;
  Table<ContextId, uint32_t> SumOf;
  llvm::SmallVector<Part> Pending;
};
} // namespace

Table<ContextId, ContextDisambiguation>
disambiguateContexts(const MatchedFrames &View, const Thresholds &Limits,
                     const ColdShares &Shares) {
  return Splitter(View, Limits, Shares).run();
}

} // namespace memprof::detail
