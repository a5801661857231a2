// Many short sequences in one array: stacks, inline chains.
#pragma once

#include "Support/HashIndex.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/xxhash.h"

namespace memprof::detail {

/// Sequences are hashed only once somebody interns, so a table that is filled
/// and then only read pays for no index. Adding invalidates every ArrayRef.
template <typename Id, typename T> class SequenceTable {
public:
  /// Adds a sequence of \p Length elements, to be filled in through edit().
  Id allocate(size_t Length) {
    Cells.resize(Cells.size() + Length);
    return Spans.add({Cells.size() - Length, Length});
  }

  /// Adds \p Items even if an equal sequence exists.
  Id add(llvm::ArrayRef<T> Items) {
    Cells.insert(Cells.end(), Items.begin(), Items.end());
    return Spans.add({Cells.size() - Items.size(), Items.size()});
  }

  /// The first sequence equal to \p Items, added if there is none.
  Id intern(llvm::ArrayRef<T> Items) {
    for (; Indexed < size(); ++Indexed)
      enter((*this)[static_cast<Id>(Indexed)], static_cast<Id>(Indexed));
    auto Next = static_cast<Id>(size());
    Id Found = enter(Items, Next);
    if (Found == Next) {
      add(Items);
      ++Indexed;
    }
    return Found;
  }

  /// For each sequence, the first that equals it. Call this after editing a
  /// table that has been interned into, before interning again.
  Table<Id, Id> reindex() {
    Index = {};
    Index.reserve(size());
    Table<Id, Id> First(size());
    for (Id Row : ids())
      First[Row] = enter((*this)[Row], Row);
    Indexed = size();
    return First;
  }

  llvm::ArrayRef<T> operator[](Id Row) const {
    return {Cells.data() + Spans[Row].Start, Spans[Row].Length};
  }
  llvm::MutableArrayRef<T> edit(Id Row) {
    return {Cells.data() + Spans[Row].Start, Spans[Row].Length};
  }
  /// Keeps \p Length elements of a sequence, after dropping its first \p Skip.
  void narrow(Id Row, size_t Skip, size_t Length) {
    Spans[Row] = {Spans[Row].Start + Skip, Length};
  }

  void reserve(size_t Sequences, size_t Elements) {
    Spans.reserve(Sequences);
    Cells.reserve(Elements);
  }
  size_t size() const { return Spans.size(); }
  IdRange<Id> ids() const { return Spans.ids(); }

private:
  struct Span {
    size_t Start;
    size_t Length;
  };

  Id enter(llvm::ArrayRef<T> Items, Id Row) {
    uint64_t Hash = llvm::xxh3_64bits(
        llvm::ArrayRef(reinterpret_cast<const uint8_t *>(Items.data()),
                       Items.size() * sizeof(T)));
    return Index.findOrInsert(Hash, Row, [&](Id Other) {
      return std::ranges::equal((*this)[Other], Items);
    });
  }

  LargeVector<T> Cells;
  Table<Id, Span> Spans;
  HashIndex<Id> Index;
  size_t Indexed = 0;
};

} // namespace memprof::detail
