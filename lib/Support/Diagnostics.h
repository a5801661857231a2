// Where the library sends what is neither a result nor an error.
#pragma once

#include <cstdint>
#include <string>

namespace memprof {

/// Called on the thread that was handed the sink. The base class discards all.
class Diagnostics {
public:
  virtual ~Diagnostics() = default;

  /// Expected of a healthy input, but worth knowing.
  virtual void note(const std::string & /*Message*/) {}
  /// Something was lost or ignored that the user can probably mend.
  virtual void warning(const std::string & /*Message*/) {}
  /// A warning about a named file that served no input. A caller that loads
  /// several times may know better.
  virtual void unusedFile(const std::string &Message) { warning(Message); }
  /// For those who ask how a result came about.
  virtual void detail(const std::string & /*Message*/) {}
  /// \p Stage is a string literal; \p Total is 0 when unknown.
  virtual void progress(const char * /*Stage*/, uint64_t /*Done*/,
                        uint64_t /*Total*/) {}
};

} // namespace memprof
