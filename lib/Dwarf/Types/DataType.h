// How a type lies in memory, apart from the entries that described it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace memprof::detail {

struct DataType;

enum class MemberKind : uint8_t { Data, Base, VirtualBase, VtablePointer };

struct DataMember {
  MemberKind Kind = MemberKind::Data;
  std::string Name;     ///< Empty for a base, and for an anonymous member.
  std::string TypeName; ///< As declared, so maybe a typedef's.
  const DataType *Type = nullptr;
  /// The bytes that it touches. A virtual base has no fixed place. A member
  /// whose type is only declared is taken to reach to the next one.
  uint64_t Offset = 0;
  uint64_t Size = 0;
  uint64_t Align = 1;
  uint32_t FirstBit = 0; ///< Of a bit field, within its first byte.
  uint32_t Bits = 0;     ///< 0 unless it is a bit field.

  /// Its type is a template argument of its class, or of one around that.
  bool IsArgument = false;
  /// What it is raw storage for, one object or several.
  const DataType *Holds = nullptr;
};

enum class TypeKind : uint8_t {
  Scalar,
  Pointer,
  Array,
  Struct,
  Union,
  Declared
};

/// Typedefs and qualifiers are looked through. No type contains itself, and
/// each data member lies within its class.
struct DataType {
  bool isRecord() const {
    return Kind == TypeKind::Struct || Kind == TypeKind::Union;
  }
  /// The element of an array, however many dimensions it has; else this.
  const DataType &innermost() const {
    return Element ? Element->innermost() : *this;
  }

  TypeKind Kind = TypeKind::Scalar;
  std::string Name;  ///< Qualified.
  uint64_t Size = 0; ///< 0 if it is only declared.
  uint64_t Align = 1;
  const DataType *Element = nullptr; ///< Of an array.
  std::string Target;                ///< The name of what a pointer points to.
  std::vector<DataMember> Members;   ///< In the order of their declaration.
  /// Its members, theirs and so on. Saturates.
  uint64_t Parts = 0;
  unsigned Depth = 0; ///< Of the deepest of those.

  bool IsByte = false;     ///< char, std::byte and their like.
  bool IsEmpty = false;    ///< A class without data.
  bool IsPacked = false;   ///< Some member is not aligned.
  bool IsStandard = false; ///< Of the C++ library.
  bool IsAllocator = false;
  bool IsInTemplate = false; ///< Declared within a class template.
  bool HasDestructor = false;
};

} // namespace memprof::detail
