// Supplying symbols from a source of your own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace memprof {

/// One level of the inline chain at an address.
struct SourceFrame {
  /// The linkage (mangled) name, or the plain name if there is none.
  std::string Function;
  /// The source file; empty if unknown.
  std::string File;
  /// The line and column of the address or, in an outer frame, of the inlined
  /// call. 0 if unknown.
  uint32_t Line = 0;
  uint32_t Column = 0;
  /// The line on which the function is declared. clang matches a frame by its
  /// distance from this line.
  uint32_t FunctionLine = 0;
};

/// Symbolizes the modules that it knows, in place of their binaries. It is
/// called on the thread that loads the profile.
class Symbolizer {
public:
  virtual ~Symbolizer() = default;

  /// Whether this has symbols for the module with \p BuildId, which is in
  /// lower-case hex.
  virtual bool knows(std::string_view BuildId) = 0;

  /// Returns one inline chain, innermost frame first, for each of \p Addresses:
  /// the module's distinct ELF virtual addresses, in ascending order. An empty
  /// chain says that there is no answer. Called once for each known module.
  virtual std::vector<std::vector<SourceFrame>>
  symbolize(std::string_view BuildId, std::span<const uint64_t> Addresses) = 0;
};

} // namespace memprof
