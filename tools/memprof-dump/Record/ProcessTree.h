// What /proc says of the processes that we have started.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sys/types.h>

namespace memprof::detail {

struct ProcessInfo {
  pid_t Id = 0;
  pid_t Parent = 0;
  uint64_t StartTime = 0;  ///< Tells apart two that had one id.
  uint64_t StackStart = 0; ///< Changes with exec. 0 if it is not known.
  /// It has a handler for some signal other than a fault.
  bool CatchesSignals = false;
};

/// Our living children, theirs and so on, each after its parent.
std::vector<ProcessInfo> descendants();

/// The paths of the files whose code a process has mapped. Like the next, empty
/// once it has ended.
std::vector<std::string> codeFilesOf(pid_t Id);
std::string programOf(pid_t Id);

} // namespace memprof::detail
