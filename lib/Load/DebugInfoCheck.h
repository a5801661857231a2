// Keeping the runs of a program without debug info out of a sum.
#pragma once

#include "Load/FailurePolicy.h"
#include "Model/Accumulator.h"
#include "Symbolize/ModuleSymbols.h"

namespace memprof::detail {

/// To judge a program, its addresses must be looked up, and that should happen
/// once and not for each run. So consecutive runs of one program are summed
/// apart, and join the whole together or not at all.
class DebugInfoCheck {
public:
  /// Without \p Judge, every input is admitted.
  DebugInfoCheck(Summing Sums, ModuleSymbols *Judge, FailurePolicy &Policy)
      : Sums(Sums), Judge(Judge), Policy(Policy), Whole(Sums), Waiting(Sums) {}

  /// \p Part has been bound to its binaries.
  Error offer(StringRef Name, Profile Part);
  Expected<Profile> finish();

private:
  /// Its main module, or all if none is known to be that.
  using Program = std::vector<ModuleKey>;
  struct Runs {
    explicit Runs(Summing Sums) : Sum(Sums) {}
    Accumulator Sum;
    std::vector<std::string> Names;
  };

  bool isProven(const Program &Modules) const;
  /// Why \p P, of that program, is bad; empty if it is good.
  Expected<Message> objectionTo(const Program &Modules, const Profile &P);
  Error settleWaiting();

  Summing Sums;
  ModuleSymbols *Judge;
  FailurePolicy &Policy;
  Accumulator Whole;
  Program Current;
  Runs Waiting;
  /// A later run may yet enter code with debug info, and clear these. Otherwise
  /// the verdict would depend on the order of the inputs.
  std::map<Program, Runs> Doubted;
  /// The programs of which some run has had a frame with debug info.
  std::set<Program> Proven;
};

} // namespace memprof::detail
