#include "Analysis/Fields/Flatten.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

#include <set>

namespace memprof::detail {

/// Whether \p Type, such as std::string or pthread_mutex_t, has no member that
/// a user may name.
static bool hasOnlyReservedNames(const DataType &Type) {
  return (Type.IsStandard || !Type.Members.empty()) &&
         llvm::all_of(Type.Members, [&](const DataMember &Member) {
           return Member.Name.empty()
                      ? hasOnlyReservedNames(*Member.Type)
                      : Member.Name.starts_with(Type.IsStandard ? "_" : "__");
         });
}

/// The one member of a union that only puts off its construction, or null.
static const DataMember *soleMemberOf(const DataType &Union) {
  const DataMember *Sole = nullptr;
  for (const DataMember &Member : Union.Members)
    if (Member.Size > 1 || Union.Members.size() == 1)
      if (std::exchange(Sole, &Member))
        return nullptr;
  return Sole;
}

namespace {
class Flattener {
public:
  Flattener(const DataType &Root, bool FindElements)
      : Root(Root), FindElements(FindElements) {}

  Flattened run() && {
    addMembers(Root, {});
    addVirtualBases();
    std::erase_if(Out.Slots,
                  [&](const Slot &Each) { return Each.end() > Root.Size; });
    std::ranges::stable_sort(Out.Slots, {}, &Slot::Offset);
    return std::move(Out);
  }

private:
  struct Position {
    std::string Path;
    uint64_t Offset = 0;
    bool InUnion = false;   ///< Of several members.
    bool InVariant = false; ///< And there is no telling which is in use.
  };

  void addMembers(const DataType &Record, const Position &Parent) {
    bool IsUnion = Record.Kind == TypeKind::Union;
    const DataMember *Sole = IsUnion ? soleMemberOf(Record) : nullptr;
    for (const DataMember &Member : Record.Members) {
      ++Visits;
      // Such as the char of libc++'s optional, which is never accessed.
      bool IsPlaceholder = Sole && &Member != Sole && Root.IsStandard;
      if (Member.Kind == MemberKind::VirtualBase || IsPlaceholder ||
          (!Member.Size && Member.Type->Kind != TypeKind::Array) ||
          (Member.Bits && Member.Name.empty()))
        continue;
      bool NeedsDot = !Parent.Path.empty() && !Member.Name.empty();
      Position Here{Parent.Path + (NeedsDot ? "." : "") + Member.Name,
                    Parent.Offset + Member.Offset,
                    Parent.InUnion || (IsUnion && Record.Members.size() > 1),
                    Parent.InVariant || (IsUnion && &Member != Sole)};
      const DataType *Element = FindElements && !Here.InVariant
                                    ? elementIn(Record, Member, &Member == Sole)
                                    : nullptr;
      if (Element) {
        Out.HasRawStorage |= Member.Holds != nullptr;
        Slot &New = add(Member, Here);
        New.Kind = SlotKind::Element;
        New.Type = Element;
        New.TypeName = Member.Holds ? Element->Name : Member.Type->Name;
      } else if (const DataType *Inner = recordToOpen(Member)) {
        addMembers(*Inner, Here);
      } else {
        add(Member, Here);
      }
    }
  }

  const DataType *elementIn(const DataType &Record, const DataMember &Member,
                            bool IsSole) const {
    const DataType &Type =
        Member.Holds ? *Member.Holds : Member.Type->innermost();
    if (Member.Kind != MemberKind::Data || Member.Bits || !Type.Size ||
        !Member.Size || Member.Size % Type.Size || Type.IsAllocator)
      return nullptr;
    // libc++'s map has a pair in place of the node's template argument.
    if (IsSole && Root.IsStandard && Record.Members.size() == 1)
      return &Type;
    // A member's own arguments, as in Node<T>::optional<Stats>, do not count.
    if (!llvm::StringRef(Root.Name).contains(Type.Name))
      return nullptr;
    // A user's long may be an argument by chance.
    bool IsDistinctive =
        Type.isRecord() || (Record.IsStandard && !Member.Type->Element);
    return Member.Holds || (Member.IsArgument && IsDistinctive) ? &Type
                                                                : nullptr;
  }

  const DataType *recordToOpen(const DataMember &Member) const {
    const DataType &Type = Member.Holds && FindElements &&
                                   Member.Holds->IsInTemplate &&
                                   Member.Holds->Size == Member.Size
                               ? *Member.Holds
                               : *Member.Type;
    if (!Type.isRecord() || Type.Parts > MaxSlots - std::min(Visits, MaxSlots))
      return nullptr;
    bool IsInternal = Member.Name.empty() || Member.Name.starts_with('_');
    return (IsInternal && Root.IsStandard) || Member.Name.empty() ||
                   !hasOnlyReservedNames(Type)
               ? &Type
               : nullptr;
  }

  Slot &add(const DataMember &Member, const Position &Parent) {
    Slot New{SlotKind::Data, Parent.Path,     Member.TypeName, Parent.Offset,
             Member.Size,    Member.FirstBit, Member.Bits,     Member.Type,
             nullptr,        Parent.InUnion};
    if (Member.Kind == MemberKind::VtablePointer)
      New.Kind = SlotKind::VtablePointer;
    if (Member.Name.empty())
      New.Path += (Parent.Path.empty() ? "(" : ".(") + Member.Type->Name + ")";
    return Out.Slots.emplace_back(std::move(New));
  }

  void findVirtualBases(const DataType &Record,
                        std::vector<const DataType *> &Found) {
    if (Searched.insert(Record.Name).second)
      for (const DataMember &Member : Record.Members) {
        if (Member.Kind == MemberKind::VirtualBase &&
            llvm::none_of(Found, [&](const DataType *Known) {
              return Known->Name == Member.Type->Name;
            }))
          Found.push_back(Member.Type);
        if (Member.Kind == MemberKind::VirtualBase ||
            Member.Kind == MemberKind::Base)
          findVirtualBases(*Member.Type, Found);
      }
  }

  uint64_t used() const {
    uint64_t End = 0;
    for (const Slot &Each : Out.Slots)
      End = std::max(End, Each.end());
    return End;
  }

  /// DWARF finds a virtual base through the vtable, which a profile lacks. The
  /// ABI puts them after everything else, and the size shows if that was right.
  void addVirtualBases() {
    std::vector<const DataType *> Bases;
    findVirtualBases(Root, Bases);
    if (Bases.empty())
      return;
    size_t Before = Out.Slots.size();
    uint64_t Start = used();
    uint64_t End = Start;
    bool HasPrimary = llvm::is_contained(
        llvm::map_range(Out.Slots, [](const Slot &S) { return S.Offset; }), 0);
    bool IsPlaced = true;
    for (const DataType *Base : Bases) {
      IsPlaced &= Base->isRecord() && Visits < MaxSlots;
      if (!IsPlaced || Base->IsEmpty)
        continue;
      // One that is only a vtable pointer can share the object's.
      bool Shares = Base->Size == 8 && !std::exchange(HasPrimary, true);
      uint64_t Offset = Shares ? 0 : llvm::alignTo(End, Base->Align);
      addMembers(*Base, {"", Offset});
      End = used();
    }
    if (IsPlaced && llvm::alignTo(End, Root.Align) == Root.Size)
      return;
    Out.Slots.resize(Before);
    if (Start < Root.Size)
      Out.Slots.push_back({.Kind = SlotKind::Unknown,
                           .Path = "(virtual bases)",
                           .Offset = Start,
                           .Size = Root.Size - Start});
  }

  const DataType &Root;
  bool FindElements;
  Flattened Out;
  size_t Visits = 0;
  std::set<std::string> Searched;
};
} // namespace

Flattened flatten(const DataType &Type, bool FindElements) {
  if (Type.isRecord())
    return Flattener(Type, FindElements).run();
  return {{{.TypeName = Type.Name, .Size = Type.Size, .Type = &Type}}};
}

} // namespace memprof::detail
