#include "Load/DebugInfoCheck.h"

#include "Load/Coverage.h"

namespace memprof::detail {

bool DebugInfoCheck::isProven(const Program &Modules) const {
  return !Judge || Proven.contains(Modules);
}

Error DebugInfoCheck::offer(StringRef Name, Profile Part) {
  Program Modules;
  bool HasMain =
      llvm::any_of(Part.Modules, [](const Module &M) { return M.IsMain; });
  for (const Module &M : Part.Modules)
    if (M.IsMain || !HasMain)
      Modules.push_back(M.Key);
  if (Modules != Current)
    if (Error Err = settleWaiting())
      return Err;
  Current = std::move(Modules);
  if (Current.empty() || isProven(Current)) {
    Whole.add(std::move(Part));
    Policy.accept();
  } else {
    Waiting.Sum.add(std::move(Part));
    Waiting.Names.push_back(Name.str());
  }
  return Error::success();
}

Expected<Message> DebugInfoCheck::objectionTo(const Program &Modules,
                                              const Profile &P) {
  Expected<Findings> Found = Judge->examine(P);
  if (!Found)
    return Found.takeError();
  Coverage Covered(P, *Found);
  for (ModuleId Id : P.Modules.ids())
    if (Covered.hasUsableFrames(Found->BatchOf[Id]))
      Proven.insert(Modules);
  return messageOf(Covered.requireDebugInfo());
}

Error DebugInfoCheck::settleWaiting() {
  if (Waiting.Names.empty())
    return Error::success();
  Runs Batch = std::exchange(Waiting, Runs(Sums));
  Profile P = Batch.Sum.take();
  Expected<Message> Objection = objectionTo(Current, P);
  if (!Objection)
    return Objection.takeError();
  if (Objection->empty()) {
    Whole.add(std::move(P));
    Policy.accept(Batch.Names.size());
    return Error::success();
  }
  Runs &Held = Doubted.try_emplace(Current, Sums).first->second;
  Held.Sum.add(std::move(P));
  llvm::append_range(Held.Names, Batch.Names);
  return Error::success();
}

Expected<Profile> DebugInfoCheck::finish() {
  if (Error Err = settleWaiting())
    return Err;
  for (auto &[Modules, Held] : Doubted) {
    Profile P = Held.Sum.take();
    if (isProven(Modules)) {
      Whole.add(std::move(P));
      Policy.accept(Held.Names.size());
      continue;
    }
    Expected<Message> Objection = objectionTo(Modules, P);
    if (!Objection)
      return Objection.takeError();
    for (const std::string &Name : Held.Names)
      if (Error Err = Policy.tolerate(inFile(Name, failWith(*Objection))))
        return Err;
  }
  return Whole.take();
}

} // namespace memprof::detail
