// What a unit's entries do not say of themselves: what lies around them.
#pragma once

#include "Dwarf/DwarfEntry.h"

#include <map>

namespace memprof::detail {

/// Made in one pass. It keeps a few words for each namespace, class and
/// function, and nothing of the other entries.
class UnitOutline {
public:
  UnitOutline(DwarfFile &File, llvm::DWARFUnit &Unit);

  /// False of a unit that was compiled for line tables only.
  bool hasTypes() const { return HasTypes; }
  /// The innermost namespace or class around \p Entry, if any.
  DwarfEntry scopeOf(const DwarfEntry &Entry) const;
  /// The function at \p Address and its inlined calls there, innermost first.
  std::vector<DwarfEntry> functionsAt(uint64_t Address);
  /// The call site of \p Function, one of those, that returns to \p Address.
  DwarfEntry callReturningTo(const DwarfEntry &Function, uint64_t Address);

  /// The offsets of the types outside of functions.
  ArrayRef<uint64_t> types() const { return Types; }
  /// The offsets of the entries that import another unit.
  ArrayRef<uint64_t> imports() const { return Imports; }

private:
  struct Extent {
    uint64_t Begin;
    uint64_t End;
    uint32_t Outer;
  };
  struct CodeRange {
    uint64_t Low;
    uint64_t High;
    uint32_t Function;
  };

  DwarfEntry at(uint64_t Offset) const { return {File, Unit, Offset}; }
  /// The index of the first of Code that begins at or after \p Offset.
  size_t codeFrom(uint64_t Offset) const;
  /// Those of the calls inlined right into \p Function, by address. For None,
  /// those of the outermost functions.
  ArrayRef<CodeRange> rangesIn(uint32_t Function);

  DwarfFile &File;
  llvm::DWARFUnit &Unit;
  bool HasTypes = false;
  std::vector<Extent> Scopes;
  std::vector<Extent> Code;
  std::vector<uint64_t> Calls;
  std::vector<uint64_t> Types;
  std::vector<uint64_t> Imports;
  // By the index of a function, and filled on first use: a unit's static
  // initializer may make thousands of calls.
  std::map<uint32_t, std::vector<CodeRange>> Ranges;
  /// Return addresses, and the offsets of their calls.
  std::map<size_t, std::vector<std::pair<uint64_t, uint64_t>>> Returns;
};

/// The outline of each unit that is asked about.
class Outlines {
public:
  UnitOutline &of(DwarfFile &File, llvm::DWARFUnit &Unit) {
    return Made.try_emplace(&Unit, File, Unit).first->second;
  }
  DwarfEntry scopeOf(const DwarfEntry &Entry) {
    return Entry ? of(Entry.file(), Entry.unit()).scopeOf(Entry) : Entry;
  }

private:
  std::map<const llvm::DWARFUnit *, UnitOutline> Made;
};

/// Identifies an entry among all open files.
using EntryKey = std::pair<const llvm::DWARFUnit *, uint64_t>;
inline EntryKey keyOf(const DwarfEntry &Entry) {
  return {&Entry.unit(), Entry.offset()};
}

inline bool isRecordTag(llvm::dwarf::Tag Tag) {
  return Tag == llvm::dwarf::DW_TAG_structure_type ||
         Tag == llvm::dwarf::DW_TAG_class_type ||
         Tag == llvm::dwarf::DW_TAG_union_type;
}

} // namespace memprof::detail
