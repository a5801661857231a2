// Copying a program's own binaries, with their debug info, into a recording.
#pragma once

#include "Dwarf/Binaries.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <set>

namespace memprof::detail {

/// Each file is copied when it is first named, since a build may replace it
/// during the run. A path may be /proc/self/fd/N, even for a deleted file.
class BinaryCopier {
public:
  explicit BinaryCopier(std::string Directory)
      : Directory(std::move(Directory)) {}

  /// Copies the executable if it is profiled, and returns whether it is.
  bool copyProgram(const std::string &Path);
  /// Copies the library, unless it is the system's.
  void copyLibrary(const std::string &Path);

  /// Whether a module with this build id was copied, or is the system's.
  bool knows(const std::string &BuildId) const {
    return BuildIds.contains(BuildId);
  }
  /// The names of the copies of executables and libraries.
  ArrayRef<std::string> binaries() const { return Names; }
  /// One message for each file that could not be copied.
  ArrayRef<Message> failures() const { return Failures; }
  /// Removes every copy.
  void discard();

private:
  bool copyOnce(const std::string &Path, bool IsProgram);
  Error copyModule(const std::shared_ptr<ElfFile> &File, StringRef Origin);
  Error copyDebugInfo(const std::shared_ptr<ElfFile> &Binary, StringRef Name);
  Error copy(const std::string &From, StringRef Name);
  std::string freeName(StringRef Path) const;
  std::string nameOfDwo(StringRef Built) const;

  std::string Directory;
  /// For each file that was named, whether it belongs in a recording.
  std::map<std::pair<llvm::sys::fs::UniqueID, llvm::sys::TimePoint<>>, bool>
      Seen;
  std::set<std::string> BuildIds;
  std::set<std::string> Written; ///< The new entries of the directory.
  std::vector<std::string> Names;
  std::vector<Message> Failures;
};

} // namespace memprof::detail
