// Loading, reading and writing MemProf heap profiles.
#pragma once

#include "memprof/Result.h"
#include "memprof/Symbolizer.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace memprof {

/// What to load. Later releases may add members at the end.
struct HeapProfileOptions {
  /// Raw, indexed or YAML profiles, or directories of them. They are summed.
  std::vector<std::string> Paths{};
  /// Executables, shared libraries and debug files. With neither these nor
  /// BinaryPaths nor a CustomSymbolizer, the profiles' directories and the
  /// current one are searched.
  std::vector<std::string> Binaries{};
  /// Directories to search recursively by build id.
  std::vector<std::string> BinaryPaths{};
  /// If not empty, only the records of these linkage names or "0x" GUIDs. From
  /// an indexed profile, nothing else is read, however large it is.
  std::vector<std::string> Functions{};
  /// Rules by which Functions are also found under their old names.
  std::string RemappingFile{};
  /// Is asked before any binary is looked for. Not owned; may be null.
  Symbolizer *CustomSymbolizer = nullptr;
  /// Keep every byte, naming frames as well as can be, as `top` does. Otherwise
  /// keep only the frames that clang can match, as `merge` does.
  bool FullView = false;
  /// 0 means all cores. The result does not depend on it.
  unsigned Threads = 0;
};

/// A call in a stack. Its views last as long as the profile.
struct HeapFrame {
  /// The key by which clang knows the function.
  uint64_t Guid = 0;
  /// The linkage name. An indexed profile has none unless Binaries supply it.
  std::string_view Function{};
  /// The source file and line; empty and 0 if unknown.
  std::string_view File{};
  uint32_t Line = 0;
  /// The line, counted from the function's first, and the column.
  uint32_t LineOffset = 0;
  uint32_t Column = 0;
  /// Whether the function was inlined into the next frame's.
  bool Inline = false;
};

class Profile;

/// The allocations made through one call stack. Lasts as long as its profile.
class HeapContext {
public:
  /// The stack, innermost frame first.
  std::vector<HeapFrame> frames() const;
  /// A MemInfoBlock field by the name that `show` prints, such as "AllocCount"
  /// or "TotalSize". Empty if some input lacked it, or if there is no such
  /// field.
  std::optional<uint64_t> field(std::string_view Name) const;
  /// Accesses to each 8 bytes of the blocks; empty if none were recorded.
  std::span<const uint64_t> histogram() const;
  /// Whether clang, with its default thresholds, finds the context cold.
  bool isCold() const;

private:
  friend class HeapProfile;
  HeapContext(const Profile &Owner, uint32_t Index)
      : Owner(&Owner), Index(Index) {}
  const Profile *Owner;
  uint32_t Index;
};

/// The sum of some profiles, with one context for each distinct stack. It never
/// changes, so copies share it and any threads may use it at once.
class HeapProfile {
public:
  /// Reads, sums and symbolizes.
  static Result<HeapProfile> load(const HeapProfileOptions &Options);

  /// The contexts, in no particular order.
  std::span<const HeapContext> contexts() const;

  /// What loading left out or found amiss, as the command would print it.
  std::span<const std::string> messages() const;

  /// Writes a profile for clang -fmemory-profile-use, in MemProf \p Version 0,
  /// 2, 3 or 4, and with every field if \p FullSchema. Returns messages about
  /// what the file cannot hold. Fails for a FullView.
  ///
  /// A file appears whole or not at all. So that an interrupt leaves no
  /// temporary file, writing installs LLVM's signal handlers.
  Result<std::vector<std::string>> writeIndexed(const std::string &Path,
                                                unsigned Version = 3,
                                                bool FullSchema = false) const;

  /// Writes the text of `memprof-dump show`, under the same conditions. "-" is
  /// standard output.
  Result<std::vector<std::string>> writeYaml(const std::string &Path) const;

private:
  struct State;
  explicit HeapProfile(std::shared_ptr<const State> Shared)
      : Shared(std::move(Shared)) {}
  std::shared_ptr<const State> Shared;
};

} // namespace memprof
