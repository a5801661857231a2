// The frames and stacks of an indexed file, laid out for writing.
#pragma once

#include "Formats/Indexed/IndexedFormat.h"
#include "Model/Records.h"
#include "Support/Error.h"

#include "llvm/Support/Endian.h"

namespace memprof::detail {

/// The distinct frames that a view's stacks use, numbered in a canonical order.
class FrameArray {
public:
  using Packed = std::array<char, indexed::FrameSize>;

  FrameArray(const Profile &P, const RecordView &View);

  ArrayRef<Packed> frames() const { return Frames; }
  /// The frame numbers of a location, outermost first.
  ArrayRef<uint32_t> numbersOf(LocationId Id) const { return Numbers[Id]; }

private:
  std::vector<Packed> Frames;
  SequenceTable<LocationId, uint32_t> Numbers;
};

/// The stack array of versions 3 and 4, in which stacks share their callers.
struct StackArray {
  LargeVector<llvm::support::little32_t> Cells;
  /// Where each of the view's stacks starts.
  std::vector<uint32_t> Starts;
};

Expected<StackArray> encodeStacks(const RecordView &View,
                                  const FrameArray &Frames);

} // namespace memprof::detail
