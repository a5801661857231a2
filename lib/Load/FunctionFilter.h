// The options that name functions: which to keep, and what to call them.
#pragma once

#include "Load/Load.h"
#include "Remap/RenameRules.h"

namespace memprof {

class FunctionFilter {
public:
  /// Reads the rules, the lists and the target.
  static Expected<FunctionFilter>
  create(const LoadOptions &Options, BinaryFinder &Finder, Diagnostics &Diag);

  /// The only GUIDs that an indexed input need yield, or null for all.
  const std::vector<uint64_t> *wanted() const {
    return Selecting ? &Wanted : nullptr;
  }

  /// Names the functions that \p P knows only by GUID, from the named binaries,
  /// then renames and selects.
  Error apply(Profile &P);

private:
  FunctionFilter(const LoadOptions &Options, BinaryFinder &Finder,
                 Diagnostics &Diag)
      : Options(Options), Finder(Finder), Diag(Diag) {}

  Error prepare();
  Expected<std::vector<std::string>>
  namesIn(const std::shared_ptr<ElfFile> &File);
  Error readFunctions(StringRef Path, std::vector<FunctionName> &Out);
  Error readOldNames();
  Error nameFunctions(Profile &P);
  void select(Profile &P);

  const LoadOptions &Options;
  BinaryFinder &Finder;
  Diagnostics &Diag;
  RenameRules Rules;
  bool Selecting = false;
  /// Those of --function come first.
  std::vector<FunctionName> Requests;
  std::vector<uint64_t> Wanted;
  std::vector<FunctionName> Target;
  /// The functions of the named binaries; Home is the binary's index.
  std::vector<Function> OldNames;
  bool HasOldNames = false;
};

} // namespace memprof
