// Finds the names of the functions that a profile knows only by GUID.
#pragma once

#include "Dwarf/Binaries.h"

namespace memprof::detail {

/// The functions of the binaries that the user named.
class OldNames {
public:
  static Expected<OldNames> read(Binaries &Bins, Diagnostics &Diag);

  /// Here, Function::Home is the index of the function's binary among those
  /// that the user named.
  ArrayRef<Function> functions() const { return Functions; }

  /// Names the functions of \p P that it knows. Returns the binaries that have
  /// none of its functions.
  std::vector<std::string> apply(Profile &P) const;

private:
  std::vector<Module> Homes;
  std::vector<Function> Functions;
};

} // namespace memprof::detail
