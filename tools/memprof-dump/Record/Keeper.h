// Copying a program's own binaries, with their debug info, into a recording.
#pragma once

#include "Dwarf/Binaries.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <set>

namespace memprof::detail {

/// Copies at first sight, since a build may replace a file during the run.
class Keeper {
public:
  explicit Keeper(std::string Directory) : Directory(std::move(Directory)) {}

  /// If any of a process's files has the profiler, keeps \p Program and those
  /// of \p Libraries that are not the system's.
  bool keepIfProfiled(const std::string &Program,
                      ArrayRef<std::string> Libraries);

  /// Whether a module with this build id was kept, or is the system's.
  bool knows(const std::string &BuildId) const {
    return BuildIds.contains(BuildId);
  }
  /// The names of the copies of executables and libraries.
  ArrayRef<std::string> binaries() const { return Names; }
  /// What could not be copied.
  ArrayRef<Message> failures() const { return Failures; }
  /// Removes every copy.
  void discard();

private:
  struct Sighting {
    bool HasProfiler = false;
    bool Handled = false;
  };
  Sighting *sight(const std::string &Path);
  Error keep(const std::string &Path, bool IsProgram);
  Error keepDebugInfo(const std::shared_ptr<ElfFile> &Binary, StringRef Name);
  Error copy(const std::string &From, StringRef Name);
  std::string freeName(StringRef Path) const;
  std::string nameOfDwo(StringRef Built) const;

  std::string Directory;
  std::map<std::pair<llvm::sys::fs::UniqueID, llvm::sys::TimePoint<>>, Sighting>
      Seen;
  std::set<std::string> BuildIds;
  std::set<std::string> Written; ///< Files, and directories with all in them.
  std::vector<std::string> Names;
  std::vector<Message> Failures;
};

} // namespace memprof::detail
