// The names of types, as C++ spells them.
#pragma once

#include "Dwarf/Types/UnitOutline.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace memprof::detail {

/// The longest chain of typedefs, and the deepest nesting of types.
inline constexpr unsigned MaxTypeDepth = 200;

/// The definition in a type unit, if \p Entry only stands in for one.
DwarfEntry resolveSignature(const DwarfEntry &Entry);

/// \p Entry without typedefs and qualifiers. It is false for void, and still
/// one of those if they form a circle.
DwarfEntry stripAliases(DwarfEntry Entry);
bool isAliasTag(llvm::dwarf::Tag Tag);

/// The template parameters among the children of \p Entry, with packs opened.
std::vector<DwarfEntry> templateParameters(const DwarfEntry &Entry);

/// Whether a qualified name is of the C++ library.
bool isStandardName(StringRef Name);

class TypeNames {
public:
  explicit TypeNames(Outlines &Units) : Units(Units) {}

  /// Of a type, namespace or function; "void" of no entry. Good while this
  /// lives. Damage gives a name with "?" in it.
  StringRef of(const DwarfEntry &Entry);

private:
  std::string compose(const DwarfEntry &Entry);
  std::string qualified(const DwarfEntry &Entry);
  std::string arguments(const DwarfEntry &Entry);
  std::string parameters(const DwarfEntry &Function);

  Outlines &Units;
  llvm::DenseMap<EntryKey, StringRef> Known;
  std::deque<std::string> Texts;
  unsigned Depth = 0;
};

/// The number of elements in each dimension of an array; 0 if it is open.
std::vector<uint64_t> dimensionsOf(const DwarfEntry &Array);

} // namespace memprof::detail
