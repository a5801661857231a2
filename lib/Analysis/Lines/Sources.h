// The source files of a profile's frames: finding them, and checking that they
// are still what was compiled.
#pragma once

#include "Dwarf/Binaries.h"
#include "Dwarf/SourceChecksums.h"

#include <map>

namespace memprof::detail {

/// A larger file is not read.
inline constexpr uint64_t MaxSourceSize = 64 << 20;

struct SourceOptions {
  /// Roots under which each tail of a recorded path is tried, longest first.
  std::vector<std::string> Directories;
  /// A directory at the time of the build, and where it is now.
  std::vector<std::pair<std::string, std::string>> Moves;
};

enum class SourceState : uint8_t {
  Verified,  ///< It has the checksum that DWARF 5 recorded.
  Unchecked, ///< It was found, but there is no checksum to compare with.
  Changed,   ///< Its checksum differs, so its lines would mislead.
  Unreadable,
  Missing,
  Unnamed, ///< The frame names no file.
};

struct SourceFile {
  /// Line \p Number, counted from 1, without its line break. It is empty if
  /// there is no such line, and may contain control characters.
  StringRef line(uint32_t Number) const {
    return Number && Number <= Lines.size() ? Lines[Number - 1] : StringRef();
  }

  SourceState State = SourceState::Unnamed;
  /// The path where it was found, or else the path that the frame has.
  std::string Path;
  std::string ReadError;          ///< This is set if it is Unreadable.
  bool IsNewerThanBinary = false; ///< This is checked if it is Unchecked.
  /// There are no lines unless it is Verified or Unchecked.
  std::vector<StringRef> Lines;
  FileBytes Bytes;
};

/// Reads each file once, when it is first asked for. It is not thread-safe.
class SourceFinder {
public:
  /// \p P was loaded with \p Bins. Both must outlive this.
  SourceFinder(const Profile &P, Binaries &Bins, SourceOptions Options)
      : P(P), Diag(Bins.finder().diagnostics()), Checksums(Bins),
        Options(std::move(Options)) {}

  /// Frames that were compiled from the same text of a file get one object.
  const SourceFile &fileOf(FrameRef At);

private:
  const Profile &P;
  Diagnostics &Diag;
  SourceChecksums Checksums;
  SourceOptions Options;
  std::map<std::pair<ModuleId, FileId>, const SourceFile *> ByModule;
  std::map<std::pair<std::string, std::optional<Checksum>>, SourceFile> Files;
};

} // namespace memprof::detail
