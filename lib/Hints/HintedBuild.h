// The call graph of a finished build, in the terms in which clang matches a
// profile: each call instruction with its inline chain.
#pragma once

#include "Dwarf/Binaries.h"
#include "Target/MachineCalls.h"

namespace memprof::detail {

/// The hint that means cold. By default, TCMalloc treats only this value as
/// cold.
inline constexpr uint8_t ColdHint = 0;

struct HintedBuild {
  struct ChainFrame {
    uint64_t Guid = 0; ///< A clone has the GUID of its original.
    uint32_t LineOffset = 0;
    uint32_t Column = 0;
    /// A call that was merged with another has lost its line, or its column.
    bool HasLine = true;
    uint64_t Key = 0; ///< See matchKey.
  };
  struct Call {
    llvm::SmallVector<ChainFrame, 2> Chain; ///< Outermost first; never empty.
    uint32_t Callee = None<uint32_t>;       ///< An index into Bodies.
    std::optional<uint8_t> Hint;
  };
  /// The machine code of a function, or of one of its clones.
  struct Body {
    uint64_t Guid = 0;
    bool IsClone = false;
    std::vector<Call> Calls;
  };

  std::vector<Body> Bodies;
};

/// Reads the executables and libraries at \p Paths. Warns of a build whose
/// hints are missing or cannot be seen.
Expected<HintedBuild> readHintedBuild(ArrayRef<std::string> Paths,
                                      Binaries &Bins, Diagnostics &Diag);

} // namespace memprof::detail
