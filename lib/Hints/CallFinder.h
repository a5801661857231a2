// Looking for one of a profile's calls in the same function of another build.
#pragma once

#include "Hints/MatchedFrames.h"
#include "Target/Build.h"

namespace memprof::detail {

enum class CallStatus : uint8_t {
  InPlace,
  NoAllocation, ///< In place, but what it calls is not operator new.
  Moved,
  Gone,
  NoLines,   ///< The function's debug info is lacking.
  Optimized, ///< Not there, but the optimizer may have merged or removed it.
};

class CallFinder {
public:
  CallFinder(const Build &Target, const MatchedFrames &View);

  /// \p In is the target's function of the frame.
  CallStatus find(FrameRef At, const BuildFunction &In);

private:
  struct ProfiledCall {
    /// Empty if the profile does not say, as before a gap.
    llvm::SmallVector<uint64_t, 1> Callees;
    std::optional<CallStatus> Found;
  };

  CallStatus search(const Frame &F, ArrayRef<uint64_t> Callees,
                    const BuildFunction &In) const;
  bool isProfiled(const BuildFunction &In, const BuildCall &Call) const;

  const Build &Target;
  const MatchedFrames &View;
  KeyTable<> Keys;
  /// For each of the keys.
  std::vector<ProfiledCall> Calls;
};

} // namespace memprof::detail
