#include "Code/Detours.h"

#include "Code/Build.h"
#include "Dwarf/Binaries.h"
#include "Dwarf/DwarfWalk.h"
#include "Dwarf/Types/UnitOutline.h"

namespace memprof::detail {

static bool callsOther(UnitOutline &Outline, uint64_t Address) {
  std::vector<DwarfEntry> Chain = Outline.functionsAt(Address);
  if (Chain.empty())
    return false;
  StringRef Callee =
      describeFunction(Outline.callReturningTo(Chain.back(), Address + 1)
                           .follow({llvm::dwarf::DW_AT_call_origin,
                                    llvm::dwarf::DW_AT_abstract_origin}))
          .Name;
  return !Callee.empty() && !Callee.starts_with("operator new") &&
         calleeNamed(Callee) != OperatorNewCallee;
}

/// \p Leaves are the locations of \p File, by address.
static void addDetours(DwarfFile &File,
                       const std::map<uint64_t, LocationId> &Leaves,
                       Detours &Found) {
  std::vector<uint64_t> Addresses;
  llvm::append_range(Addresses, llvm::make_first_range(Leaves));
  std::map<llvm::DWARFUnit *, std::vector<uint64_t>> ByUnit;
  for (auto [Address, Unit] : llvm::zip(Addresses, File.unitsOf(Addresses)))
    if (Unit)
      ByUnit[Unit].push_back(Address);
  for (const auto &[Unit, Own] : ByUnit) {
    DwarfFile::OpenUnit Entries = File.open(*Unit);
    UnitOutline Outline(File, *Entries.Unit);
    for (uint64_t Address : Own)
      if (callsOther(Outline, Address))
        Found.insert(Leaves.at(Address));
  }
}

Detours findDetours(const Profile &P, Binaries &Bins) {
  std::map<ModuleId, std::map<uint64_t, LocationId>> Leaves;
  for (const Context &C : P.Contexts) {
    if (C.Via != Allocator::OperatorNew || P.stackOf(C).empty())
      continue;
    LocationId Leaf = P.stackOf(C).front();
    const Location &Place = P.Locations[Leaf];
    if (Place.From == Origin::Dwarf && Place.Module != None<ModuleId> &&
        !P.Modules[Place.Module].IsSystem)
      Leaves[Place.Module].emplace(Place.Address, Leaf);
  }
  Detours Found;
  for (const auto &[Home, Own] : Leaves)
    if (ModuleFiles Files = Bins.filesOf(P.Modules[Home]); Files.Debug)
      addDetours(Bins.dwarfOf(Files), Own, Found);
  return Found;
}

} // namespace memprof::detail
