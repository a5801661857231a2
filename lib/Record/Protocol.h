// How the preloaded library in runtime/ talks to `record`. That library
// includes this header too, so it must not depend on LLVM.
//
// A process sends a Request to a datagram socket in the abstract namespace,
// which it can still reach after setuid or chroot. It attaches one end of a
// socket pair, and waits at the other end for the reply: an int that is 0 or an
// errno. Either message may also carry the descriptor of a file.
#pragma once

#include <cstddef>
#include <cstdint>

namespace memprof::detail::protocol {

/// The directory of the recording. Without it, the library does nothing.
inline constexpr char DirectoryVariable[] = "MEMPROF_RECORD_DIR";
/// `record` sets this to "0". A recorded process changes that to "1" in place,
/// so that the programs that it executes know that they are part of its run.
inline constexpr char RunVariable[] = "MEMPROF_RECORD_IN_RUN";
/// The socket's name, followed by a key. Any user can see the name, so a
/// request must show the key. Without this variable, no request is sent.
inline constexpr char SocketVariable[] = "MEMPROF_RECORD_SOCKET";
inline constexpr size_t SocketNameSize = 24;
inline constexpr size_t KeySize = 16;

enum class RequestKind : uint32_t {
  /// Copy the attached executable. The reply is ENOEXEC if it is not profiled.
  CopyProgram,
  /// Copy the attached library, unless it is the system's.
  CopyLibrary,
  /// Open the file Name in the recording, with Number as the flags.
  OpenFile,
  /// The process Name has no complete heap table, and Number is the errno.
  /// ENOTSUP means that the library cannot work with its MemProf runtime.
  ReportFailure,
};

struct Request {
  char Key[KeySize];
  RequestKind Kind;
  int32_t Number;
  char Name[64];
};

} // namespace memprof::detail::protocol
