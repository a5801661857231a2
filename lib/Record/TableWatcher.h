// Following the profiled processes by their heap tables. A process holds a lock
// on its table until it ends or calls exec, whatever namespace it is in.
#pragma once

#include "Formats/HeapTable/HeapTableFormat.h"
#include "Support/Error.h"

#include <map>
#include <set>

namespace memprof::detail {

class TableWatcher {
public:
  explicit TableWatcher(std::string Directory)
      : Directory(std::move(Directory)) {}

  struct LoadedModule {
    std::string Path;
    std::string BuildId;
  };
  struct Process {
    std::string TablePath;
    uint32_t Pid = 0;
    heaptable::TableState State = heaptable::TableState::Running;
    bool IsRunning = true;
    bool IsEmpty = true;

    /// Reads the table's segments. The first is the program's.
    std::vector<LoadedModule> modules() const;
    /// For example, "app (pid 123)".
    std::string describe() const;
  };

  /// Finds new tables, and writes the time into those that are not finished.
  void update();
  /// The processes, by the ID in the names of their files.
  const std::map<std::string, Process> &processes() const { return Processes; }
  /// The IDs of those that were running at the last update.
  std::set<std::string> running() const;

private:
  std::string Directory;
  std::map<std::string, Process> Processes;
};

} // namespace memprof::detail
