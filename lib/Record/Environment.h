// The environment variables that make a program record itself.
#pragma once

#include "Record/Recording.h"

namespace memprof::detail {

inline constexpr llvm::StringLiteral RecordLibraryName = "libmemprof-record.so";

/// Sets the variables in this process, from which the program inherits them.
/// It must live as long as the program may start other programs.
class RecordEnvironment {
public:
  RecordEnvironment(const Recording &Out, const std::string &SocketAddress,
                    bool ExactStacks, Diagnostics &Diag);
  RecordEnvironment(const RecordEnvironment &) = delete;
  ~RecordEnvironment();

  /// Returns false if the library was not found. The constructor has then
  /// warned.
  bool preloadsLibrary() const { return PreloadsLibrary; }

private:
  Expected<std::string> findLibrary();

  /// A temporary directory with a link to the library, if it needed one.
  std::string LinkDirectory;
  bool PreloadsLibrary = false;
};

} // namespace memprof::detail
