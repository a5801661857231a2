// Keeps the runs of a program without debug info out of a sum.
#pragma once

#include "Load/FailurePolicy.h"
#include "Model/Accumulator.h"
#include "Symbolize/ModuleSymbols.h"

namespace memprof::detail {

/// For the compiler view, an input is bad if none of its program's frames has
/// debug info. A bad input must leave no trace in the sum, so its addresses are
/// looked up here, during the fold. ModuleSymbols remembers the answers, and
/// the later symbolize() stage reuses them.
///
/// A look-up for each of a thousand runs would be slow. So consecutive runs of
/// one program are first summed on their own, and are then checked together.
class DebugInfoCheck {
public:
  /// Without \p Symbols, every input is accepted.
  DebugInfoCheck(Summing Sums, ModuleSymbols *Symbols, FailurePolicy &Policy)
      : Sums(Sums), Symbols(Symbols), Policy(Policy), Whole(Sums),
        Pending(Sums) {}

  /// \p Part has been bound to its binaries.
  Error offer(StringRef Name, Profile Part);
  Expected<Profile> finish();

private:
  /// A program is identified by its main module, or by all its modules if the
  /// main one is unknown.
  using Program = std::vector<ModuleKey>;
  struct Runs {
    explicit Runs(Summing Sums) : Sum(Sums) {}
    Accumulator Sum;
    std::vector<std::string> Names;
  };

  bool isAccepted(const Program &Modules) const;
  /// Returns why \p P, a sum of runs of that program, is bad, or an empty
  /// message if it is good.
  Expected<Message> checkDebugInfo(const Program &Modules, const Profile &P);
  Error checkPending();

  Summing Sums;
  ModuleSymbols *Symbols;
  FailurePolicy &Policy;
  Accumulator Whole;
  Program Current;
  Runs Pending;
  /// Runs that failed the check. They are accepted after all if a later run of
  /// their program enters code with debug info. Otherwise the result would
  /// depend on the order of the inputs.
  std::map<Program, Runs> Deferred;
  /// The programs of which some run has had a frame with debug info.
  std::set<Program> WithDebugInfo;
};

} // namespace memprof::detail
