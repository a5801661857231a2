// A type as a flat list of fields, with the elements of a node set apart.
#pragma once

#include "Dwarf/Types/DataType.h"

#include <map>

namespace memprof::detail {

struct Layout;

/// Past this, nested members are no longer opened.
inline constexpr size_t MaxSlots = 4096;

enum class SlotKind : uint8_t {
  Data,
  VtablePointer,
  Element, ///< What a node is there for. It counts as a type of its own.
  Unknown, ///< Bytes that the debug info does not break down.
};

struct Slot {
  uint64_t end() const { return Offset + Size; }

  SlotKind Kind = SlotKind::Data;
  std::string Path; ///< "Part.Id"; empty for a type without members.
  std::string TypeName;
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint32_t FirstBit = 0;
  uint32_t Bits = 0;
  const DataType *Type = nullptr;  ///< Null if it is unknown.
  const Layout *Element = nullptr; ///< Size holds one of them, or several.
  bool InUnion = false;
};

struct Layout {
  /// A node, control block or cookie: its own bytes are overhead.
  bool IsOverhead = false;
  std::string Name;
  uint64_t Size = 0;
  uint64_t OwnBytes = 0;          ///< Size, less that of the elements.
  const DataType *Type = nullptr; ///< Null for a cookie.
  std::vector<Slot> Slots;        ///< By offset.

  /// It is only declared, and its size is that of its allocations.
  bool isOpaque() const { return Type && Type->Kind == TypeKind::Declared; }
  bool hasFields() const { return !Type || Type->isRecord(); }
};

/// Whether the field is likely to be copied or cleared as a whole.
inline bool isBulk(const Slot &Field) {
  return Field.Type && Field.Type->Kind != TypeKind::Scalar &&
         Field.Type->Kind != TypeKind::Pointer;
}

/// Whether code that was compiled apart is likely to access it.
inline bool isForeign(const Slot &Field) {
  return !Field.Type || Field.Type->Kind == TypeKind::Declared ||
         (Field.Type->IsStandard && Field.Type->isRecord());
}

/// Gives the types of all units and modules that are alike one Layout, which is
/// good while this lives.
class Layouts {
public:
  /// \p Type has a size.
  const Layout &of(const DataType &Type);
  const Layout &opaque(const DataType &Declared, uint64_t Size);
  /// The count that precedes the elements of a new[].
  const Layout &cookie(uint64_t Size);

private:
  const Layout &intern(Layout New);

  std::map<const DataType *, const Layout *> ByType;
  std::map<std::string, Layout> ByContent;
  unsigned Depth = 0;
};

} // namespace memprof::detail
