#include "Table.h"

#include "Profiler.h"

#include <algorithm>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>

namespace memprof::preload {

/// This much is mapped from the start, so that records never move.
static constexpr uint64_t MaxFileSize = uint64_t{64} << 30;
static constexpr uint64_t MinGrowth = 32 << 10;

/// The bytes are really written. In a sparse file, a full disk would show
/// itself only later, as a SIGBUS in the program.
static int writeBytes(const Descriptor &File, const void *Bytes, uint64_t Size,
                      uint64_t Offset) {
  // A write beyond the limit would raise SIGXFSZ.
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  systemCall(SYS_getrlimit, RLIMIT_FSIZE, &Limit);
  if (Offset + Size > std::min<uint64_t>(Limit.rlim_cur, MaxFileSize))
    return EFBIG;
  long Written = systemCall(SYS_pwrite64, File.get(), Bytes, Size, Offset);
  if (Written < 0)
    return static_cast<int>(-Written);
  return static_cast<uint64_t>(Written) == Size ? 0 : ENOSPC;
}

FileName Table::nameWith(const char *Prefix) const {
  FileName Name;
  Name << Prefix;
  if (Attempt)
    Name << Attempt << ".";
  return Name << Pid;
}

FileName Table::rawProfileName() const {
  return nameWith(heaptable::RawFilePrefix);
}

int Table::create(uint64_t StartClock, ProcessOrigin Origin) {
  long Inherited = Attempt;
  Pid = currentPid();
  Descriptor File;
  for (;; ++Attempt) {
    File = openInDirectory(nameWith(heaptable::FilePrefix),
                           O_RDWR | O_CREAT | O_EXCL);
    if (File.error() != EEXIST)
      break;
  }
  if (!File)
    return File.error();
  if (Origin != ProcessOrigin::Fork || Attempt != Inherited) {
    FileName Prefix;
    Prefix << "memprof.profraw";
    setRawProfilePrefix(Attempt ? Prefix << "." << Attempt : Prefix);
  }
  lockFile();

  static heaptable::Header First;
  First.Magic = heaptable::Magic;
  First.Version = heaptable::Version;
  First.Size = FileSize = sizeof(First);
  First.Pid = Pid;
  First.StartClock = StartClock;
  First.Step = 1;
  First.HasHistograms = hasHistograms();
  First.Origin = Origin;
  int Failure = writeBytes(File, &First, sizeof(First), 0);
  if (!Failure)
    Failure = map(File);
  if (Failure) {
    // Where the file cannot be removed, readers skip an empty one.
    systemCall(SYS_ftruncate, File.get(), 0);
    removeFromDirectory(nameWith(heaptable::FilePrefix));
  }
  return Failure;
}

int Table::map(const Descriptor &File) {
  long Address = systemCall(SYS_mmap, 0, MaxFileSize, PROT_READ | PROT_WRITE,
                            MAP_SHARED, File.get(), 0);
  if (Address < 0)
    return static_cast<int>(-Address);
  systemCall(SYS_madvise, Address, MaxFileSize, MADV_DONTDUMP);
  Head = pointerTo<heaptable::Header>(Address);
  return 0;
}

/// The lock tells `record` that the process runs. A mapping holds it without a
/// descriptor, until the process ends or calls exec.
void Table::lockFile() {
  Descriptor File = openInDirectory(nameWith(heaptable::FilePrefix), O_RDWR);
  systemCall(SYS_flock, File.get(), LOCK_SH);
  if (LockMapping > 0)
    systemCall(SYS_munmap, LockMapping, PageSize);
  LockMapping =
      systemCall(SYS_mmap, 0, PageSize, PROT_NONE, MAP_SHARED, File.get(), 0);
}

int Table::grow(uint64_t Needed) {
  Descriptor File = openInDirectory(nameWith(heaptable::FilePrefix), O_RDWR);
  if (!File)
    return File.error();
  static char Zeros[MinGrowth];
  for (uint64_t Wanted = Needed + Needed / 8; FileSize < Wanted;
       FileSize += sizeof(Zeros))
    if (int Failure = writeBytes(File, Zeros, sizeof(Zeros), FileSize))
      return FileSize < Needed ? Failure : 0;
  return 0;
}

} // namespace memprof::preload
