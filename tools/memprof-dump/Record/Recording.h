// The directory of a recording, and the profiles that the runtime puts there.
#pragma once

#include "Formats/Raw/RawReader.h"
#include "Support/Diagnostics.h"

#include <set>

#include <sys/types.h>

namespace memprof::detail {

/// The runtime adds ".PID".
inline constexpr llvm::StringLiteral ProfileStem = "memprof.profraw";

class Recording {
public:
  /// Takes \p Path only if it is new or empty; with none, makes up a name.
  static Expected<Recording> create(StringRef Path);

  /// As the user would write it.
  const std::string &name() const { return Name; }
  /// As the runtime can read it from any directory.
  const std::string &directory() const { return Directory; }
  std::string profilePrefix() const;
  /// An empty file for the runtime to read as it starts.
  std::string optionsFile() const;
  std::string profileOf(pid_t Id) const;
  /// The same, once any profile of an earlier process \p Id has been renamed.
  std::string vacateProfileOf(pid_t Id) const;

  /// Visits each whole dump, and returns the number of files that have one.
  /// Anything else is set aside, as it would make the directory a bad input.
  /// Files in \p Busy are still being written, and are left alone.
  Expected<size_t> collect(const std::set<std::string> &Busy,
                           llvm::function_ref<void(const RawDump &)> Visit,
                           Diagnostics &Diag) const;

  /// Removes the directory if we made it and it is empty.
  void abandon() const;

private:
  std::string Name;
  std::string Directory;
  bool IsNew = false;
};

} // namespace memprof::detail
