#include "Analysis/Fields/Savings.h"

#include "llvm/Support/OptimizedStructLayout.h"

namespace memprof::detail {

namespace {
/// Measures the union of ranges that come in the order of their beginnings.
struct RangeUnion {
  void add(uint64_t Begin, uint64_t End) {
    Total += std::max(End, Reached) - std::max(Begin, Reached);
    Reached = std::max(Reached, End);
  }
  uint64_t Total = 0;
  uint64_t Reached = 0;
};
} // namespace

static void findIdle(const TypeUse &Use, Savings &Gain) {
  RangeUnion All;
  RangeUnion Needed;
  for (auto [I, Each, Field] : llvm::enumerate(Use.Shape->Slots, Use.Fields)) {
    All.add(Each.Offset, Each.end());
    if (Field.Accesses || Each.Kind != SlotKind::Data || !Each.Size)
      Needed.add(Each.Offset, Each.end());
    else
      Gain.Idle.push_back(I);
    if (Field.Accesses && Each.Kind == SlotKind::Data && Each.Type &&
        Each.Type->Element && !Each.InUnion && Each.Size >= CacheLineBytes &&
        2 * Field.Reach <= Each.Size) {
      Gain.Oversized.push_back(I);
      Gain.OversizedBytes += Each.Size - Field.Reach;
    }
  }
  Gain.IdleBytes = All.Total - Needed.Total;
  Gain.PaddingBytes = Use.Shape->Size - All.Total;
}

static void findOrder(const Layout &Shape, Savings &Gain) {
  const DataType &Type = *Shape.Type;
  if (Type.Kind != TypeKind::Struct || Type.IsStandard || Type.IsPacked ||
      Type.Members.size() > MaxSlots)
    return;
  // What can move: a member, or a run of bit fields.
  struct Piece {
    std::vector<std::string> Names;
    uint64_t Offset;
    uint64_t Size;
    uint64_t Align;
  };
  std::vector<Piece> Pieces;
  bool InBits = false;
  for (const DataMember &Member : Type.Members) {
    if (Member.Kind != MemberKind::Data || Member.Type->IsEmpty)
      continue;
    if (!Member.Size)
      return;
    if (!(InBits && Member.Bits))
      Pieces.push_back({{}, Member.Offset, 0, 1});
    InBits = Member.Bits;
    Piece &Last = Pieces.back();
    Last.Names.push_back(Member.Name.empty() ? "(anonymous)" : Member.Name);
    Last.Size =
        std::max(Member.Offset + Member.Size, Last.Offset + 1) - Last.Offset;
    // No bit field may come to straddle a unit of its type.
    Last.Align =
        std::max(Last.Align,
                 InBits ? std::min(Member.Align, llvm::PowerOf2Ceil(Last.Size))
                        : Member.Align);
  }
  // Virtual bases follow the members, and stay as they are.
  if (Pieces.empty() || Shape.Slots.empty() ||
      Shape.Slots.back().Offset >= Pieces.back().Offset + Pieces.back().Size)
    return;

  // The bases and the vtable pointer stay in front.
  uint64_t Fixed = 0;
  for (const Slot &Each : Shape.Slots)
    if (Each.Offset < Pieces.front().Offset)
      Fixed = std::max(Fixed, Each.end());
  // Whether a base lends its tail padding shows only where it has done so.
  for (const DataMember &Member : Type.Members)
    if (Member.Kind == MemberKind::Base)
      Fixed = std::max(
          Fixed, std::min(Member.Offset + Member.Size, Pieces.front().Offset));
  std::vector<llvm::OptimizedStructLayoutField> Fields;
  if (Fixed)
    Fields.emplace_back(nullptr, Fixed, llvm::Align(1), 0);
  for (const Piece &Each : Pieces)
    Fields.emplace_back(&Each, Each.Size, llvm::Align(Each.Align));
  uint64_t Size = llvm::alignTo(
      llvm::performOptimizedStructLayout(Fields).first, Type.Align);
  if (Size >= Type.Size)
    return;
  Gain.ReorderedSize = Size;
  for (const llvm::OptimizedStructLayoutField &Each : Fields)
    if (Each.Id)
      llvm::append_range(Gain.Order,
                         static_cast<const Piece *>(Each.Id)->Names);
}

static void findHot(const TypeUse &Use, Savings &Gain) {
  std::vector<size_t> ByHeat;
  double Total = 0;
  for (auto [I, Field] : llvm::enumerate(Use.Fields))
    if (Field.Accesses) {
      ByHeat.push_back(I);
      Total += static_cast<double>(Field.Accesses);
    }
  std::ranges::stable_sort(ByHeat, std::greater(),
                           [&](size_t I) { return Use.Fields[I].Accesses; });
  double Sum = 0;
  for (size_t I : ByHeat) {
    // Fields that are equally hot stay together.
    if (100 * Sum >= HotPercent * Total &&
        Use.Fields[I].Accesses < Use.Fields[Gain.Hot.back()].Accesses)
      break;
    Gain.Hot.push_back(I);
    Sum += static_cast<double>(Use.Fields[I].Accesses);
  }
  std::ranges::sort(Gain.Hot);

  RangeUnion Bytes;
  RangeUnion Lines;
  for (size_t I : Gain.Hot) {
    const Slot &Each = Use.Shape->Slots[I];
    uint64_t End = Each.Type && Each.Type->Element
                       ? Each.Offset + Use.Fields[I].Reach
                       : Each.end();
    Bytes.add(Each.Offset, End);
    Lines.add(Each.Offset / CacheLineBytes,
              llvm::divideCeil(End, CacheLineBytes));
  }
  Gain.HotLines = Lines.Total;
  Gain.FewestHotLines = llvm::divideCeil(Bytes.Total, CacheLineBytes);
}

Savings savingsOf(const TypeUse &Use) {
  Savings Gain;
  findIdle(Use, Gain);
  if (Use.Shape->Type)
    findOrder(*Use.Shape, Gain);
  findHot(Use, Gain);
  return Gain;
}

} // namespace memprof::detail
