#include "Hints/Arrival.h"

#include "llvm/ADT/STLExtras.h"

#include <unordered_map>

namespace memprof::detail {

namespace {
class ArrivalTracer {
public:
  ArrivalTracer(const MatchedFrames &View, const HintedBuild &Code)
      : View(View), Code(Code) {
    for (auto [Index, Body] : llvm::enumerate(Code.Bodies)) {
      if (!Body.IsClone)
        Originals[Body.Guid].push_back(Index);
      for (const HintedBuild::Call &Call : Body.Calls)
        addToIndexes(Index, Call);
    }
  }

  std::optional<uint8_t> trace(ContextId Id) {
    Frames.clear();
    for (FrameCursor Cursor = View.framesOf(Id); Cursor; ++Cursor) {
      const Frame &F = Cursor.frame();
      Frames.push_back({View.profile().Functions[F.Function].Guid,
                        maskLineOffset(F.LineOffset), F.Column,
                        !View.lostItsLine(*Cursor), View.keyOf(*Cursor)});
    }
    uint32_t Body = None<uint32_t>;
    for (size_t Left = Frames.size(); Left;) {
      Match Best = findCall(Body, Left);
      if (Best.Call && !Best.Left)
        return Best.Call->Hint;
      // Without a call, as when a recursion became a loop, the frame is
      // skipped.
      Left = Best.Call ? Best.Left : Left - 1;
      if (Best.Call)
        Body = Best.Call->Callee;
    }
    return hintOfLeafCall();
  }

private:
  using ChainFrame = HintedBuild::ChainFrame;
  struct Match {
    const HintedBuild::Call *Call = nullptr;
    /// The number of frames between the call and the leaf.
    size_t Left = 0;
    unsigned Score = 0;
  };

  void addToIndexes(uint32_t Body, const HintedBuild::Call &Call) {
    const ChainFrame &Outer = Call.Chain.front();
    uint64_t Key = Outer.HasLine && Outer.Column ? Outer.Key : MergedKey;
    CallsByKey[hashWord(Key, hashWord(Body))].push_back(&Call);
    if (!Call.Hint)
      return;
    uint64_t Hash = 0;
    for (const ChainFrame &Each : llvm::reverse(Call.Chain))
      Hash = hashWord(Each.Key, Hash);
    if (auto [It, IsNew] = HintByChain.try_emplace(Hash, Call.Hint);
        It->second != Call.Hint)
      It->second = std::nullopt;
  }

  /// Either build may have merged the call with another, and lost its position.
  static bool mayBeSame(const ChainFrame &A, const ChainFrame &B) {
    return A.Guid == B.Guid &&
           (!A.HasLine || !B.HasLine ||
            (A.LineOffset == B.LineOffset &&
             (!A.Column || !B.Column || A.Column == B.Column)));
  }

  /// Compares the call's chain with the outermost of the first \p Left frames.
  Match compare(const HintedBuild::Call &Call, size_t Left) const {
    if (Call.Chain.size() > Left)
      return {};
    bool IsExact = true;
    for (const ChainFrame &Each : Call.Chain) {
      if (!mayBeSame(Each, Frames[--Left]))
        return {};
      IsExact &= Each.Key == Frames[Left].Key;
    }
    uint64_t Callee =
        Call.Callee == None<uint32_t> ? 0 : Code.Bodies[Call.Callee].Guid;
    // A merged call also loses the inlined frames in which the calls differed.
    if (!Call.Chain.back().HasLine || !Call.Chain.back().Column)
      while (Left && (Call.Hint || (Callee && Frames[Left - 1].Guid != Callee)))
        --Left;
    bool HasRightCallee =
        Left ? Frames[Left - 1].Guid == Callee : Call.Hint.has_value();
    if (!IsExact && !HasRightCallee)
      return {};
    return {&Call, Left, 2U * HasRightCallee + IsExact};
  }

  void searchBody(uint32_t Body, size_t Left, Match &Best) const {
    auto Consider = [&](const HintedBuild::Call &Call) {
      if (Match Found = compare(Call, Left); Found.Score > Best.Score)
        Best = Found;
    };
    const ChainFrame &Wanted = Frames[Left - 1];
    if (!Wanted.HasLine || !Wanted.Column) {
      llvm::for_each(Code.Bodies[Body].Calls, Consider);
      return;
    }
    for (uint64_t Key : {Wanted.Key, MergedKey})
      if (auto It = CallsByKey.find(hashWord(Key, hashWord(Body)));
          It != CallsByKey.end())
        for (const HintedBuild::Call *Call : It->second)
          Consider(*Call);
  }

  Match findCall(uint32_t Body, size_t Left) const {
    Match Best;
    uint64_t Guid = Frames[Left - 1].Guid;
    if (Body != None<uint32_t> && Code.Bodies[Body].Guid == Guid)
      searchBody(Body, Left, Best);
    else if (auto It = Originals.find(Guid); It != Originals.end())
      for (uint32_t Original : It->second)
        searchBody(Original, Left, Best);
    return Best;
  }

  /// For a context that cannot be followed, as when its stack was cut short
  /// within an inline chain: the hint on which all copies of its call agree.
  std::optional<uint8_t> hintOfLeafCall() const {
    std::optional<uint8_t> Hint;
    uint64_t Hash = 0;
    for (const ChainFrame &Each : Frames) {
      Hash = hashWord(Each.Key, Hash);
      if (auto It = HintByChain.find(Hash); It != HintByChain.end())
        Hint = It->second;
    }
    return Hint;
  }

  /// The key under which calls without a whole position are indexed.
  static constexpr uint64_t MergedKey = 0;

  const MatchedFrames &View;
  const HintedBuild &Code;
  std::unordered_map<uint64_t, std::vector<uint32_t>> Originals;
  /// By a hash of the body and of the call's outermost frame.
  std::unordered_map<uint64_t, std::vector<const HintedBuild::Call *>>
      CallsByKey;
  std::unordered_map<uint64_t, std::optional<uint8_t>> HintByChain;
  /// The frames of the current context, leaf first.
  std::vector<ChainFrame> Frames;
};
} // namespace

ArrivedHints traceArrival(const MatchedFrames &View, const HintedBuild &Code) {
  const Profile &P = View.profile();
  ArrivalTracer Tracer(View, Code);
  ArrivedHints Hints(P.Stacks.size());
  for (ContextId Id : P.Contexts.ids())
    if (FrameCursor Leaf = View.framesOf(Id);
        Leaf && !Leaf.followsGap() &&
        P.Contexts[Id].AllocatedBy != Allocator::Malloc)
      Hints[P.Contexts[Id].Stack] = Tracer.trace(Id);
  return Hints;
}

} // namespace memprof::detail
