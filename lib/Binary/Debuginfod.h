// Fetching files by build id, through elfutils' client and its cache.
#pragma once

#include "Support/Error.h"

#include <chrono>
#include <memory>

namespace memprof::detail {

class Debuginfod {
public:
  enum class Artifact : uint8_t { DebugInfo, Executable };

  /// Loads libdebuginfod only now: with curl and its dependencies it would add
  /// several times a small run's duration to every start.
  static Expected<std::unique_ptr<Debuginfod>> connect();
  ~Debuginfod();

  /// The path of the file in the cache. A failure says why it was not obtained,
  /// in words that do not depend on the id.
  Expected<std::string> fetch(StringRef BuildId, Artifact Kind);

  /// Where the server keeps the file that fetch() put at \p Path, if it said.
  static std::string servedAs(StringRef Path);

private:
  Debuginfod() = default;
  void keepServedPath(StringRef Path);
  static int cancelUnlessAnswered(void *Client, long Done, long Total);

  using FindFn = int(void *Client, const char *BuildId, int Size, char **Path);
  using ProgressFn = int(void *Client, long Done, long Total);
  void *Client = nullptr;
  FindFn *FindDebugInfo = nullptr;
  FindFn *FindExecutable = nullptr;
  void (*SetProgress)(void *Client, ProgressFn *) = nullptr;
  const char *(*GetUrl)(void *Client) = nullptr;
  const char *(*GetHeaders)(void *Client) = nullptr; ///< Null before 0.188.
  void (*End)(void *Client) = nullptr;

  bool HasOneServer = false;
  bool TimedOut = false;
  bool Cancelled = false; ///< Whether we have cancelled the current query.
  std::chrono::steady_clock::time_point Asked;
};

} // namespace memprof::detail
