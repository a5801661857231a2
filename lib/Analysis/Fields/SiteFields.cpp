#include "Analysis/Fields/SiteFields.h"

namespace memprof::detail {

/// For objects of \p Shape that follow one another from offset 0.
static void collectNames(const Layout &Shape, uint64_t Begin, uint64_t End,
                         const std::string &Prefix,
                         std::vector<std::string> &Names) {
  // Past one whole object, the names repeat.
  End = std::min(End, Begin + Shape.Size);
  for (uint64_t At = Begin - Begin % Shape.Size; At < End; At += Shape.Size)
    for (const Slot &Each : Shape.Slots) {
      uint64_t Start = At + Each.Offset;
      uint64_t From = std::max(Begin, Start);
      uint64_t To = std::min(End, Start + Each.Size);
      if (From >= To)
        continue;
      if (Each.Element && Each.Element->Type->isRecord())
        collectNames(*Each.Element, From - Start, To - Start,
                     Each.Element->IsOverhead
                         ? ""
                         : shortenTemplates(Each.Element->Name) + "::",
                     Names);
      else if (!Each.Path.empty() &&
               !llvm::is_contained(Names, Prefix + Each.Path))
        Names.push_back(Prefix + Each.Path);
    }
}

std::vector<std::string> SiteFields::namesIn(uint64_t Begin,
                                             uint64_t End) const {
  std::vector<std::string> Names;
  if (!IsUniform || Begin >= End)
    return Names;
  uint64_t Start = Block.start();
  if (Begin < Start)
    Names.push_back(Block.Cookie->Name);
  const Layout &Shape = *Block.Shape;
  uint64_t Fixed = Block.IsOpenEnded ? Shape.Slots.back().Offset : End;
  if (Begin = std::max(Begin, Start); Begin < std::min(End, Fixed))
    collectNames(Shape, Begin - Start, std::min(End, Fixed) - Start, "", Names);
  if (End > Fixed)
    Names.push_back(Shape.Slots.back().Path);
  return Names;
}

std::string SiteFields::nameAt(uint64_t Offset) const {
  std::vector<std::string> Names = namesIn(Offset, Offset + 1);
  return Names.empty() ? "" : Names.front();
}

SiteFields fieldsOf(const Report &R, BlockTypes &Types,
                    ArrayRef<ContextId> Contexts) {
  struct Kind {
    BlockType Block;
    uint64_t Bytes = 0;
  };
  std::vector<Kind> Kinds;
  FieldCounter Counter(R);
  bool AllAreTyped = true;
  for (ContextId Id : Contexts) {
    BlockType Block = Types.of(Id);
    AllAreTyped &= Block.Shape != nullptr;
    if (!Block.Shape)
      continue;
    auto It = llvm::find_if(Kinds, [&](const Kind &Each) {
      return Each.Block.Shape == Block.Shape &&
             Each.Block.Cookie == Block.Cookie &&
             Each.Block.IsOpenEnded == Block.IsOpenEnded;
    });
    Kind &Same = It == Kinds.end() ? Kinds.emplace_back(Kind{Block}) : *It;
    Same.Bytes = llvm::SaturatingAdd(Same.Bytes, Counter.add(Id, Block));
  }
  if (Kinds.empty())
    return {};
  SiteFields Found{std::ranges::max_element(Kinds, {}, &Kind::Bytes)->Block,
                   AllAreTyped && Kinds.size() == 1,
                   std::move(Counter).finish()};
  std::ranges::stable_sort(Found.Types, std::greater(), &TypeUse::Bytes);
  return Found;
}

} // namespace memprof::detail
