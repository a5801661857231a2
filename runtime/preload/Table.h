// The file of a heap table: its name, its mapping, and room for new records.
#pragma once

#include "Directory.h"

#include "Formats/HeapTable/HeapTableFormat.h"

namespace memprof::preload {

namespace heaptable = detail::heaptable;
using heaptable::ProcessOrigin;

/// The caller must keep two threads from changing it at the same time.
class Table {
public:
  /// Creates the file under a free name. Returns 0 or an errno.
  int create(uint64_t StartClock, ProcessOrigin Origin);
  /// In a forked child, leaves the file to the parent. Its records stay
  /// readable, and it stays locked until the child has a table of its own.
  void detach() {
    Head = nullptr;
    Pid = currentPid();
  }

  /// Null until the file has been created.
  heaptable::Header *header() const { return Head; }
  /// The name of the raw profile that this table replaces.
  FileName rawProfileName() const;

  /// Appends a record with \p ExtraBytes after it. Readers see it once \p Fill
  /// has run. If the file cannot grow, returns null, and error() says why.
  template <typename Record, typename Fn>
  Record *append(heaptable::RecordKind Kind, size_t ExtraBytes, Fn Fill) {
    size_t Size =
        (sizeof(Record) + ExtraBytes + heaptable::RecordAlignment - 1) &
        -heaptable::RecordAlignment;
    uint64_t End = Head->Size + Size;
    if (End > FileSize && (Errno = grow(End)))
      return nullptr;
    auto *New = pointerTo<Record>(addressOf(Head) + Head->Size);
    New->Head = {Kind, static_cast<uint32_t>(Size)};
    Fill(*New);
    __atomic_store_n(&Head->Size, End, __ATOMIC_RELEASE);
    return New;
  }
  int error() const { return Errno; }

private:
  FileName nameWith(const char *Prefix) const;
  int grow(uint64_t Needed);
  int map(const Descriptor &File);
  void lockFile();

  heaptable::Header *Head = nullptr;
  uint64_t FileSize = 0;
  int Errno = 0;
  long Pid = 0;
  /// How many names were taken by other processes with the same pid. A
  /// forked child starts from its parent's, which its raw profile's name has.
  long Attempt = 0;
  long LockMapping = 0;
};

} // namespace memprof::preload
