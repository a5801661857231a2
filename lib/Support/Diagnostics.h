// Where the library sends what is neither a result nor an error.
#pragma once

#include "Support/Message.h"

#include <cstdint>

namespace memprof::detail {

/// Called on the thread that was handed the sink. The base class discards all.
class Diagnostics {
public:
  virtual ~Diagnostics() = default;

  /// Expected of a healthy input, but worth knowing.
  virtual void note(const Message & /*Text*/) {}
  /// Something was lost or ignored that the user can probably mend.
  virtual void warning(const Message & /*Text*/) {}
  /// A warning about a named file that served no input. A caller that loads
  /// several times may know better.
  virtual void unusedFile(const Message &Text) { warning(Text); }
  /// For those who ask how a result came about.
  virtual void detail(const Message & /*Text*/) {}
  /// \p Stage is a string literal; \p Total is 0 when unknown.
  virtual void progress(const char * /*Stage*/, uint64_t /*Done*/,
                        uint64_t /*Total*/) {}
};

} // namespace memprof::detail
