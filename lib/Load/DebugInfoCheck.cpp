#include "Load/DebugInfoCheck.h"

#include "Load/SymbolCoverage.h"

namespace memprof::detail {

bool DebugInfoCheck::isAccepted(const Program &Modules) const {
  return !Symbols || WithDebugInfo.contains(Modules);
}

Error DebugInfoCheck::offer(StringRef Name, Profile Part) {
  Program Modules;
  bool HasMain =
      llvm::any_of(Part.Modules, [](const Module &M) { return M.IsMain; });
  for (const Module &M : Part.Modules)
    if (M.IsMain || !HasMain)
      Modules.push_back(M.Key);
  if (Modules != Current)
    if (Error Err = checkPending())
      return Err;
  Current = std::move(Modules);
  if (Current.empty() || isAccepted(Current)) {
    Whole.add(std::move(Part));
    Policy.accept();
  } else {
    Pending.Sum.add(std::move(Part));
    Pending.Names.push_back(Name.str());
  }
  return Error::success();
}

Expected<Message> DebugInfoCheck::checkDebugInfo(const Program &Modules,
                                                 const Profile &P) {
  Expected<Findings> Found = Symbols->examine(P);
  if (!Found)
    return Found.takeError();
  SymbolCoverage Covered(P, *Found);
  for (ModuleId Id : P.Modules.ids())
    if (Covered.hasUsableFrames(Found->BatchOf[Id]))
      WithDebugInfo.insert(Modules);
  return messageOf(Covered.requireDebugInfo());
}

Error DebugInfoCheck::checkPending() {
  if (Pending.Names.empty())
    return Error::success();
  Runs Batch = std::exchange(Pending, Runs(Sums));
  Profile P = Batch.Sum.take();
  Expected<Message> Problem = checkDebugInfo(Current, P);
  if (!Problem)
    return Problem.takeError();
  if (Problem->empty()) {
    Whole.add(std::move(P));
    Policy.accept(Batch.Names.size());
    return Error::success();
  }
  Runs &Held = Deferred.try_emplace(Current, Sums).first->second;
  Held.Sum.add(std::move(P));
  llvm::append_range(Held.Names, Batch.Names);
  return Error::success();
}

Expected<Profile> DebugInfoCheck::finish() {
  if (Error Err = checkPending())
    return Err;
  for (auto &[Modules, Held] : Deferred) {
    Profile P = Held.Sum.take();
    if (isAccepted(Modules)) {
      Whole.add(std::move(P));
      Policy.accept(Held.Names.size());
      continue;
    }
    Expected<Message> Problem = checkDebugInfo(Modules, P);
    if (!Problem)
      return Problem.takeError();
    for (const std::string &Name : Held.Names)
      if (Error Err = Policy.tolerate(inFile(Name, failWith(*Problem))))
        return Err;
  }
  return Whole.take();
}

} // namespace memprof::detail
