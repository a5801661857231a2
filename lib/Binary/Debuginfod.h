// Fetching files by build id, through elfutils' client and its cache.
#pragma once

#include "Support/Error.h"

#include <memory>

namespace memprof::detail {

class Debuginfod {
public:
  /// Loads libdebuginfod only now: with curl and its dependencies it would add
  /// several times a small run's duration to every start.
  static Expected<std::unique_ptr<Debuginfod>> connect();
  ~Debuginfod();

  /// The cached path of the debug file or, failing that, of the executable.
  /// Empty if the servers have neither.
  Expected<std::string> fetch(StringRef BuildId);

private:
  Debuginfod() = default;

  using FindFn = int(void *Client, const char *BuildId, int Size, char **Path);
  void *Client = nullptr;
  FindFn *FindDebugInfo = nullptr;
  FindFn *FindExecutable = nullptr;
  void (*End)(void *Client) = nullptr;
};

} // namespace memprof::detail
