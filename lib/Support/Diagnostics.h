// Where the library sends what is neither a result nor an error.
#pragma once

#include "Support/Message.h"

#include <cstdint>

namespace memprof::detail {

/// Its methods are called only on the thread that passed it to the library. The
/// base class discards everything.
class Diagnostics {
public:
  virtual ~Diagnostics() = default;

  /// Something is worth knowing, but is normal for a sound input.
  virtual void note(const Message & /*Text*/) {}
  /// Something was lost or ignored, and the user can probably fix that.
  virtual void warning(const Message & /*Text*/) {}
  /// Warns of a named file that no input used. A caller that loads several
  /// times can override this, since another load may use the file.
  virtual void unusedFile(const Message &Text) { warning(Text); }
  /// Explains how a result came about, for verbose output.
  virtual void detail(const Message & /*Text*/) {}
  /// The file at \p Path is an input of the job, so no output may replace it.
  /// Unlike the other methods, this one can be called on any thread.
  virtual void input(llvm::StringRef /*Path*/) {}
  /// \p Stage is a string literal; \p Total is 0 when unknown.
  virtual void progress(const char * /*Stage*/, uint64_t /*Done*/,
                        uint64_t /*Total*/) {}
};

} // namespace memprof::detail
