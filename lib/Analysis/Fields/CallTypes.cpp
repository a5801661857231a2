#include "Analysis/Fields/CallTypes.h"

#include "Dwarf/Binaries.h"

namespace memprof::detail {

CallTypes::CallTypes(const Profile &P, Binaries &Bins, bool CallsAreApart)
    : P(P), Bins(Bins), CallsAreApart(CallsAreApart),
      Types([this] { return nextFile(); }) {
  // The list is searched from the back: first the program, then its own
  // libraries, and then the system's.
  for (ModuleId Id : P.Modules.ids())
    Unsearched.push_back(Id);
  std::ranges::stable_sort(Unsearched, {}, [&](ModuleId Id) {
    return std::pair(P.Modules[Id].IsMain, !P.Modules[Id].IsSystem);
  });
}

CallTypes::ModuleDwarf &CallTypes::dwarfOf(ModuleId Id) {
  auto [It, IsNew] = Modules.try_emplace(Id);
  if (IsNew && Id != None<ModuleId>)
    if (ModuleFiles Files = Bins.filesOf(P.Modules[Id]); Files.Debug)
      It->second.File = &Bins.dwarfOf(Files);
  return It->second;
}

DwarfFile *CallTypes::nextFile() {
  DwarfFile *File = nullptr;
  for (; !File && !Unsearched.empty(); Unsearched.pop_back())
    File = dwarfOf(Unsearched.back()).File;
  return File;
}

Error CallTypes::failure() const {
  for (const auto &[Id, Dwarf] : Modules)
    if (Dwarf.File)
      if (Error Err = Dwarf.File->failure())
        return Err;
  return Error::success();
}

llvm::DWARFUnit *CallTypes::unitOf(const Location &Place) {
  ModuleDwarf &Dwarf = dwarfOf(Place.Module);
  if (!Dwarf.File)
    return nullptr;
  if (Dwarf.Addresses.empty()) {
    for (const Location &Each : P.Locations)
      if (Each.Module == Place.Module)
        Dwarf.Addresses.push_back(Each.Address);
    std::ranges::sort(Dwarf.Addresses);
    Dwarf.Units = Dwarf.File->unitsOf(Dwarf.Addresses);
    Dwarf.Units.resize(Dwarf.Addresses.size());
  }
  return Dwarf.Units[std::ranges::lower_bound(Dwarf.Addresses, Place.Address) -
                     Dwarf.Addresses.begin()];
}

CallType CallTypes::read(LocationId Id) {
  const Location &Place = P.Locations[Id];
  CallType Found;
  auto Blocked = [&](UntypedReason Reason) {
    Found.Reason = Reason;
    return Found;
  };
  const Module *Home =
      Place.Module == None<ModuleId> ? nullptr : &P.Modules[Place.Module];
  // The system's libraries are not instrumented, so their debug info, which may
  // be large, has nothing to add.
  if (Home && Home->IsSystem && !Home->IsMain)
    return Blocked(UntypedReason::SystemLibrary);
  if (!Home || !Bins.filesOf(*Home).Binary)
    return Blocked(UntypedReason::NoBinary);
  llvm::DWARFUnit *Unit = unitOf(Place);
  if (!Unit)
    return Blocked(UntypedReason::NoDebugInfo);
  DwarfFile &File = *dwarfOf(Place.Module).File;
  AllocatingCall Call = Types.callAt(File, *Unit, Place.Address);
  if (Call.IsMissing || File.lacksSupplement())
    return Blocked(UntypedReason::MissingDebugInfo);
  if (!Call.HasTypes)
    return Blocked(UntypedReason::LineTablesOnly);

  auto Read = [&](const DwarfEntry &Entry) -> const DataType * {
    Expected<const DataType *> Type = Types.read(Entry);
    if (Type)
      return &(*Type)->innermost();
    Found.Reason = UntypedReason::Damaged;
    Found.Detail = llvm::toString(Type.takeError());
    return nullptr;
  };
  auto IsDecided = [&] {
    return Found.Reason || (Found.Type && !Found.Type->IsByte);
  };
  if (Call.NewType) {
    Found.Type = Read(Call.NewType);
    Found.IsFromNew = true;
    Found.NewForm = Call.NewForm;
  } else if (Call.Callee.Kind == FunctionRole::RoleKind::Allocator) {
    Found.TailCalled = Read(Call.Callee.Type);
  }
  for (const FunctionRole &Caller : Call.Callers) {
    if (IsDecided() || Caller.Kind == FunctionRole::RoleKind::Other)
      break;
    ++Found.ForwardingFrames;
    Found.MayPool |= Caller.MayPool;
    if (Caller.Kind != FunctionRole::RoleKind::Allocator)
      continue;
    if (const DataType *Type = Read(Caller.Type);
        Type && (!Found.Type || !Type->IsByte)) {
      Found.Type = Type;
      Found.IsFromNew = false;
    }
  }
  Found.AllForward = !IsDecided() && Found.ForwardingFrames &&
                     Found.ForwardingFrames == Call.Callers.size();
  if (!Found.Type && !Found.TailCalled && !Found.AllForward && !Found.Reason &&
      !File.damage().empty()) {
    Found.Detail = File.path() + ": " + File.damage();
    return Blocked(UntypedReason::Damaged);
  }
  return Found;
}

std::vector<LocationId> CallTypes::locationsSummedWith(LocationId Id) {
  if (CallsAreApart || P.Locations[Id].From != Origin::Dwarf)
    return {};
  if (ByChain.empty()) {
    for (LocationId Each : P.Locations.ids())
      if (P.Locations[Each].From == Origin::Dwarf)
        ByChain.emplace_back(hashChain(P.framesOf(Each)), Each);
    std::ranges::sort(ByChain);
  }
  std::vector<LocationId> Summed;
  for (auto [Hash, Other] :
       std::ranges::equal_range(ByChain, hashChain(P.framesOf(Id)), {},
                                [](const auto &Row) { return Row.first; }))
    if (Other != Id && P.Locations[Other].Module == P.Locations[Id].Module &&
        P.framesOf(Other) == P.framesOf(Id))
      Summed.push_back(Other);
  return Summed;
}

const CallType &CallTypes::at(LocationId Id) {
  if (auto It = Known.find(Id); It != Known.end())
    return It->second;
  CallType Found = read(Id);
  auto Identity = [](const CallType &Of) {
    return Of.Type ? std::pair(StringRef(Of.Type->Name), Of.Type->Size)
                   : std::pair(StringRef(), uint64_t{0});
  };
  for (LocationId Other : locationsSummedWith(Id))
    if (Identity(read(Other)) != Identity(Found)) {
      Found = {};
      Found.Reason = UntypedReason::Ambiguous;
      break;
    }
  return Known[Id] = std::move(Found);
}

} // namespace memprof::detail
