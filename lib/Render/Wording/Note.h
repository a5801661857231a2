// Notes, and the rule for which of them a reader sees.
#pragma once

#include "Support/Message.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace memprof::detail {

enum class Verbosity : uint8_t {
  Quiet,   ///< Shows no notes.
  Normal,  ///< Shows the notes that matter.
  Verbose, ///< Shows every note that applies.
};

/// A limitation of a report that applies to its input.
struct Note {
  Message Text; ///< A sentence without its full stop.
  /// Whether it could change the reader's decision.
  bool Matters = true;
  /// What to do about it. This is appended to Text, unless an earlier note gave
  /// the same advice.
  Message Advice = {};
};

/// Whether something that affects \p Part of a total is worth a note: it is
/// when that is over 1%.
inline bool matters(uint64_t Part, uint64_t Whole) {
  return Part > Whole / 100;
}

/// The sentences to show, each with its full stop.
std::vector<Message> selectNotes(llvm::ArrayRef<Note> Notes, Verbosity Level);

} // namespace memprof::detail
