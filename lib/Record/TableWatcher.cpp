#include "Record/TableWatcher.h"

#include "Support/InputFile.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <ctime>
#include <tuple>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace memprof::detail {

std::vector<TableWatcher::LoadedModule> TableWatcher::Process::modules() const {
  std::vector<LoadedModule> Modules;
  std::optional<FileBytes> Bytes =
      llvm::expectedToOptional(readFile(TablePath));
  heaptable::SegmentRecord Segment = {};
  for (StringRef Rest =
           Bytes ? (*Bytes)->getBuffer().substr(sizeof(heaptable::Header)) : "";
       Rest.size() >= sizeof(Segment); Rest = Rest.substr(Segment.Head.Size)) {
    memcpy(&Segment, Rest.data(), sizeof(Segment));
    if (!Segment.Head.Size)
      break;
    if (Segment.Head.Kind == heaptable::RecordKind::Segment)
      Modules.push_back(
          {Rest.substr(sizeof(Segment), Segment.PathSize).str(),
           llvm::toHex(
               ArrayRef(Segment.BuildId).take_front(Segment.BuildIdSize),
               /*LowerCase=*/true)});
  }
  return Modules;
}

std::string TableWatcher::Process::describe() const {
  std::vector<LoadedModule> Modules = modules();
  return formatStr("{0} (pid {1})",
                   Modules.empty()
                       ? "a process"
                       : printable(llvm::sys::path::filename(Modules[0].Path)),
                   Pid);
}

/// Returns false if the table has no header yet.
static bool updateProcess(int File, TableWatcher::Process &Process) {
  heaptable::Header Header = {};
  // The lock is taken before the header is written, and a table's state is
  // final only once the lock is gone.
  auto Read = [&] {
    return pread(File, &Header, sizeof(Header), 0) ==
           static_cast<ssize_t>(sizeof(Header));
  };
  if (!Read())
    return false;
  Process.IsRunning = flock(File, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
  if (!Read())
    return false;
  Process.Pid = Header.Pid;
  Process.State = Header.State;
  Process.IsEmpty = Header.Size == sizeof(Header);
  timespec Time = {};
  clock_gettime(CLOCK_MONOTONIC, &Time);
  uint64_t Clock = Time.tv_sec * 1'000'000'000 + Time.tv_nsec;
  uint64_t Now = (Clock - std::min(Clock, Header.StartClock)) / 1'000'000;
  // If this fails, the run merely seems to end at its last allocation.
  if (Header.State == heaptable::TableState::Running)
    std::ignore = pwrite(File, &Now, sizeof(Now),
                         offsetof(heaptable::Header, LastSeenAlive));
  return true;
}

void TableWatcher::update() {
  for (const std::string &Path :
       llvm::expectedToOptional(listDirectory(Directory))
           .value_or(std::vector<std::string>())) {
    StringRef Id = llvm::sys::path::filename(Path);
    if (!Id.consume_front(heaptable::FilePrefix))
      continue;
    if (auto Known = Processes.find(Id.str());
        Known != Processes.end() && !Known->second.IsRunning)
      continue;
    int File = open(Path.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (File < 0)
      continue;
    Process Current = {Path};
    if (updateProcess(File, Current))
      Processes[Id.str()] = std::move(Current);
    close(File);
  }
  std::erase_if(Processes, [](const auto &Each) {
    return Each.second.IsRunning &&
           access(Each.second.TablePath.c_str(), R_OK | W_OK);
  });
}

std::set<std::string> TableWatcher::running() const {
  std::set<std::string> Ids;
  for (const auto &[Id, Each] : Processes)
    if (Each.IsRunning)
      Ids.insert(Id);
  return Ids;
}

} // namespace memprof::detail
