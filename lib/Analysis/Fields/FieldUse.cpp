#include "Analysis/Fields/FieldUse.h"

#include "Model/Histogram.h"

#include "llvm/ADT/DenseMap.h"

namespace memprof::detail {

using llvm::SaturatingAdd;
using llvm::SaturatingMultiply;

static constexpr uint8_t Stopped = 1;
static constexpr uint8_t LastOfBlock = 2;

uint64_t FieldCounter::add(ContextId Id, const BlockType &Block) {
  const Context &C = R.profile().Contexts[Id];
  Form Key{Block.Shape, Block.Cookie, Block.HasFlexibleArray};
  Histogram &Sum = Histograms[{Key, C.Stats[Field::MaxSize]}];
  addCells(Sum.Cells, C.Histogram);
  Sum.Flags.resize(Sum.Cells.size());
  if (!C.Stats.has(Field::MaxAccessCount) ||
      C.Stats[Field::MaxAccessCount] >= CellLimit)
    for (auto [Cell, Flag] : llvm::zip(C.Histogram, Sum.Flags))
      Flag |= Cell >= CellLimit ? Stopped : 0;
  for (Field Size : {Field::MinSize, Field::MaxSize})
    if (uint64_t Last = (C.Stats[Size] - 1) / CellBytes;
        Last < C.Histogram.size() && C.Histogram[Last])
      Sum.Flags[Last] |= LastOfBlock;

  uint64_t Count = C.Stats[Field::AllocCount];
  uint64_t Bytes = C.Stats[Field::TotalSize];
  uint64_t Objects = Count;
  if (!Block.HasFlexibleArray) {
    uint64_t Cookies =
        std::min(Bytes, SaturatingMultiply(Block.start(), Count));
    Objects = (Bytes - Cookies) / Block.Shape->Size;
    Bytes = Cookies + Objects * Block.Shape->Size;
  }
  FrameRef Site = R.siteOf(Id);
  auto [It, IsNew] = AmountIndex.try_emplace(
      {Key, Block.Source, Site.Place, Site.Depth}, Amounts.size());
  Amount &Of = IsNew ? Amounts.emplace_back() : Amounts[It->second];
  Of.Allocations = SaturatingAdd(Of.Allocations, Count);
  Of.Objects = SaturatingAdd(Of.Objects, Objects);
  Of.Bytes = SaturatingAdd(Of.Bytes, Bytes);
  Of.Weight += static_cast<double>(R.valueOf(Id, R.options().Measure));
  return Bytes;
}

TypeUse &FieldCounter::useOf(const Layout &Shape) {
  auto [It, IsNew] = UseIndex.try_emplace(&Shape, Uses.size());
  if (IsNew)
    Uses.push_back(
        {.Shape = &Shape, .Fields = std::vector<FieldUse>(Shape.Slots.size())});
  return Uses[It->second];
}

/// Gives \p Shape its own part of \p Bytes, and its elements theirs.
void FieldCounter::credit(const Layout &Shape, uint64_t Objects, uint64_t Bytes,
                          const Amount &Of, TypeSite Site) {
  TypeUse &Use = useOf(Shape);
  TypeSite Inner = Site;
  if (!Inner.Within && Shape.OwnBytes)
    Inner.Within = &Shape;
  for (const Slot &Each : Shape.Slots)
    if (Each.Element) {
      uint64_t Held = std::min(Bytes, SaturatingMultiply(Objects, Each.Size));
      credit(*Each.Element, Held / Each.Element->Size, Held, Of, Inner);
      Bytes -= Held;
    }
  Use.Bytes = SaturatingAdd(Use.Bytes, Bytes);
  Use.Objects = SaturatingAdd(Use.Objects, Objects);
  if (Of.Bytes)
    Use.Weight +=
        Of.Weight * static_cast<double>(Bytes) / static_cast<double>(Of.Bytes);
  Site.Bytes = Bytes;
  Use.Sites.push_back(std::move(Site));
}

/// Lays objects over one histogram.
class FieldCounter::CellMapper {
public:
  CellMapper(FieldCounter &Counter, const Histogram &Sum, uint64_t BlockSize)
      : Counter(Counter), Sum(Sum),
        Limit(std::min<uint64_t>(BlockSize, CellBytes * Sum.Cells.size())),
        FieldInCell(Sum.Cells.size()) {}

  void run(const Form &Key) {
    auto [Shape, Cookie, IsOpen] = Key;
    HasFlexibleArray = IsOpen;
    // Who lies in each cell must be known before anything is charged.
    for (bool Pass : {false, true}) {
      IsCharging = Pass;
      uint64_t Start = Cookie ? Cookie->Size : 0;
      if (Cookie)
        place(*Cookie, 0, Start);
      place(*Shape, Start, HasFlexibleArray ? Shape->Size : Limit);
    }
  }

private:
  /// Objects of \p Shape from \p Begin to \p End.
  void place(const Layout &Shape, uint64_t Begin, uint64_t End) {
    TypeUse &Use = Counter.useOf(Shape);
    End = std::min(End, Limit);
    // An array of scalars is one long field.
    if (Shape.Slots.size() == 1 && Shape.Slots[0].Size == Shape.Size &&
        !Shape.Slots[0].Element && !HasFlexibleArray &&
        Shape.Size <= CellBytes) {
      cover(Use, 0, Begin, End);
      return;
    }
    for (uint64_t Object = Begin; Object < End; Object += Shape.Size)
      for (auto [I, Each] : llvm::enumerate(Shape.Slots)) {
        bool TakesRest = HasFlexibleArray && I + 1 == Shape.Slots.size();
        cover(Use, I, Object + Each.Offset,
              TakesRest ? Limit : std::min(Object + Each.end(), Limit));
        if (Each.Element)
          place(*Each.Element, Object + Each.Offset, Object + Each.end());
      }
  }

  void cover(TypeUse &Use, size_t Index, uint64_t Begin, uint64_t End) {
    if (Begin >= End)
      return;
    FieldUse &Field = Use.Fields[Index];
    bool IsElement = Use.Shape->Slots[Index].Element;
    uint64_t First = Begin / CellBytes;
    uint64_t Last = llvm::divideCeil(End, CellBytes);
    if (!IsCharging) {
      for (uint64_t Cell = First; Cell < Last && !IsElement; ++Cell) {
        FieldUse *&Previous = FieldInCell[Cell];
        if (Previous && Previous != &Field)
          Previous->IsShared = Field.IsShared = true;
        Previous = &Field;
      }
      return;
    }
    Field.FollowsAccess |= First && Sum.Cells[First - 1];
    for (uint64_t Cell = First; Cell < Last; ++Cell)
      if (Sum.Cells[Cell]) {
        Field.Reach = std::max(Field.Reach,
                               std::min(End, CellBytes * (Cell + 1)) - Begin);
        Field.MayHaveStopped |= (Sum.Flags[Cell] & Stopped) != 0;
        Field.MayBeStale |= (Sum.Flags[Cell] & LastOfBlock) != 0;
        addOnce(Field.Accesses, Cell);
        if (!IsElement)
          addOnce(Use.Accesses, Cell);
      }
  }

  /// Small neighbours in an array share cells, which must not count twice.
  void addOnce(uint64_t &Total, uint64_t Cell) {
    if (uint64_t &Next = Uncounted[&Total]; Cell >= Next) {
      Total = SaturatingAdd(Total, Sum.Cells[Cell]);
      Next = Cell + 1;
    }
  }

  FieldCounter &Counter;
  const Histogram &Sum;
  uint64_t Limit;
  bool HasFlexibleArray = false;
  bool IsCharging = false;
  std::vector<FieldUse *> FieldInCell;
  llvm::DenseMap<uint64_t *, uint64_t> Uncounted;
};

static void sumEqualSites(std::vector<TypeSite> &Sites) {
  std::map<std::tuple<RowTitle, TypeSource, StringRef>, TypeSite> Sums;
  for (const TypeSite &Site : Sites) {
    auto [It, IsNew] =
        Sums.try_emplace({Site.Title, Site.Source,
                          Site.Within ? StringRef(Site.Within->Name) : ""},
                         Site);
    if (IsNew)
      continue;
    TypeSite &Sum = It->second;
    Sum.Bytes = SaturatingAdd(Sum.Bytes, Site.Bytes);
    Sum.Allocations = SaturatingAdd(Sum.Allocations, Site.Allocations);
  }
  Sites.clear();
  llvm::append_range(Sites, llvm::make_second_range(Sums));
  std::ranges::stable_sort(Sites, std::greater(), &TypeSite::Bytes);
}

std::vector<TypeUse> FieldCounter::finish() && {
  std::vector<const decltype(AmountIndex)::key_type *> Keys(Amounts.size());
  for (const auto &[Key, Index] : AmountIndex)
    Keys[Index] = &Key;
  for (auto [Key, Of] : llvm::zip(Keys, Amounts)) {
    auto [Blocks, Source, Place, Depth] = *Key;
    auto [Shape, Cookie, HasFlexibleArray] = Blocks;
    TypeSite Site{titleOf(R, GroupBy::Site, {Place, Depth}), Source, nullptr, 0,
                  Of.Allocations};
    uint64_t Cookies = 0;
    if (Cookie) {
      Cookies =
          std::min(Of.Bytes, SaturatingMultiply(Cookie->Size, Of.Allocations));
      credit(*Cookie, Of.Allocations, Cookies, Of, Site);
      Site.Within = Cookie;
    }
    credit(*Shape, Of.Objects, Of.Bytes - Cookies, Of, Site);
  }
  for (const auto &[Key, Sum] : Histograms)
    CellMapper(*this, Sum, Key.second).run(Key.first);

  std::vector<TypeUse> Ranked;
  for (TypeUse &Use : Uses) {
    // A pair without padding is all elements.
    if (!Use.Bytes)
      continue;
    sumEqualSites(Use.Sites);
    for (FieldUse &Field : Use.Fields)
      Field.FollowsAccess &= !Field.Accesses;
    if (R.options().Measure == Metric::Accesses)
      Use.Weight = static_cast<double>(Use.Accesses);
    else if (R.options().Measure == Metric::Bytes)
      Use.Weight = static_cast<double>(Use.Bytes);
    Ranked.push_back(std::move(Use));
  }
  std::ranges::stable_sort(Ranked, [](const TypeUse &A, const TypeUse &B) {
    return std::tie(B.Weight, A.Shape->Name, A.Shape->Size) <
           std::tie(A.Weight, B.Shape->Name, B.Shape->Size);
  });
  return Ranked;
}

} // namespace memprof::detail
