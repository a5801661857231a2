// Finding a type's definition by its name, in any unit of a program.
#pragma once

#include "Dwarf/Types/TypeNames.h"

#include <functional>
#include <set>

namespace memprof::detail {

/// Clang defines a class only in the units that hold its vtable or one of its
/// constructors. Units are indexed one by one, and only until a search ends.
class TypeIndex {
public:
  /// Gives the program's files in the order of search, and then null.
  using NextFile = std::function<DwarfFile *()>;

  TypeIndex(TypeNames &Names, NextFile Next)
      : Names(Names), Next(std::move(Next)) {}

  /// Returns the split unit if \p Unit is a skeleton, and otherwise \p Unit. It
  /// stays open while this object lives.
  const DwarfFile::OpenUnit &open(DwarfFile &File, llvm::DWARFUnit &Unit);

  /// Returns the class that \p Declaration names, or no entry if no unit
  /// defines it.
  DwarfEntry definitionOf(const DwarfEntry &Declaration);

  /// The types called \p Name or, if there are none, those whose qualified
  /// names end in it; one for each name. Spaces do not count.
  std::vector<DwarfEntry> named(StringRef Name);

private:
  struct Row {
    uint32_t Hash;
    uint32_t Unit; ///< An index into Indexed.
    uint64_t Offset;
  };

  bool indexOneMore();
  void index(DwarfFile &File, llvm::DWARFUnit &Unit);
  /// Calls \p Accept with each type whose own name may be \p Name, until it
  /// returns true.
  void search(StringRef Name,
              llvm::function_ref<bool(const DwarfEntry &)> Accept);

  TypeNames &Names;
  NextFile Next;
  std::map<const llvm::DWARFUnit *, DwarfFile::OpenUnit> Opened;

  DwarfFile *Current = nullptr;
  size_t NextUnit = 0;
  std::vector<DwarfEntry> Imported; ///< Roots of units still to be indexed.
  std::set<const llvm::DWARFUnit *> Seen;
  std::vector<std::pair<DwarfFile *, llvm::DWARFUnit *>> Indexed;
  std::vector<Row> Rows;
  std::map<StringRef, DwarfEntry> Definitions;
};

} // namespace memprof::detail
