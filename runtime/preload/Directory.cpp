#include "Directory.h"

#include "Profiler.h"

#include <climits>
#include <utility>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace memprof::preload {

// These are copies, because a program may overwrite its environment.
static FixedString<PATH_MAX> DirectoryPath;
static FixedString<protocol::SocketNameSize + protocol::KeySize + 1>
    SocketAndKey;

/// Returns null if the variable is not set.
static char *findVariable(char **Environment, const char *Name) {
  for (; *Environment; ++Environment) {
    size_t I = 0;
    while (Name[I] && (*Environment)[I] == Name[I])
      ++I;
    if (!Name[I] && (*Environment)[I] == '=')
      return *Environment + I + 1;
  }
  return nullptr;
}

bool findDirectory(char **Environment) {
  const char *Path = findVariable(Environment, protocol::DirectoryVariable);
  if (!Path || !*Path)
    return false;
  if (char Current[PATH_MAX] = {};
      *Path != '/' && systemCall(SYS_getcwd, Current, sizeof(Current)) > 0)
    DirectoryPath << Current << "/";
  DirectoryPath << Path;
  if (const char *Socket = findVariable(Environment, protocol::SocketVariable))
    SocketAndKey << Socket;
  return true;
}

bool joinRun(char **Environment) {
  char *InRun = findVariable(Environment, protocol::RunVariable);
  return InRun && *InRun && std::exchange(*InRun, '1') == '1';
}

namespace {
/// The control data of a message that carries one or two descriptors.
struct AttachedFiles {
  alignas(cmsghdr) char Header[sizeof(cmsghdr)] = {};
  int Numbers[2] = {-EBADF, -EBADF};
};

struct Reply {
  int Errno = ENOTCONN;
  Descriptor File;
};
} // namespace

static Reply sendRequest(protocol::RequestKind Kind, int Number,
                         const FileName &Name,
                         const Descriptor &File = Descriptor()) {
  int Ends[2] = {};
  if (!SocketAndKey.size() ||
      systemCall(SYS_socketpair, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0,
                 Ends))
    return Reply();
  Descriptor Ours(Ends[0]);
  {
    Descriptor Theirs(Ends[1]);
    protocol::Request Request = {.Kind = Kind, .Number = Number};
    copyBytes(Request.Key, SocketAndKey.text() + protocol::SocketNameSize,
              protocol::KeySize);
    copyBytes(Request.Name, Name.text(), Name.size());
    sockaddr_un Address = {.sun_family = AF_UNIX};
    copyBytes(Address.sun_path + 1, SocketAndKey.text(),
              protocol::SocketNameSize);
    cmsghdr Header = {.cmsg_len = CMSG_LEN((File ? 2 : 1) * sizeof(int)),
                      .cmsg_level = SOL_SOCKET,
                      .cmsg_type = SCM_RIGHTS};
    AttachedFiles Files = {.Numbers = {Theirs.get(), File.get()}};
    copyBytes(Files.Header, &Header, sizeof(Header));
    iovec Data = {&Request, sizeof(Request)};
    msghdr Message = {
        &Address,
        offsetof(sockaddr_un, sun_path) + 1 + protocol::SocketNameSize,
        &Data,
        1,
        &Files,
        sizeof(Files)};
    Descriptor Socket(
        systemCall(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (systemCall(SYS_sendmsg, Socket.get(), &Message, MSG_NOSIGNAL) < 0)
      return Reply();
  }
  // If `record` ends without replying, the other end closes and this returns.
  Reply Result;
  AttachedFiles Files;
  iovec Data = {&Result.Errno, sizeof(Result.Errno)};
  msghdr Message = {nullptr, 0, &Data, 1, &Files, sizeof(Files)};
  systemCall(SYS_recvmsg, Ours.get(), &Message, MSG_CMSG_CLOEXEC);
  Result.File = Descriptor(Files.Numbers[0]);
  return Result;
}

static Descriptor openDirectory() {
  return Descriptor(systemCall(SYS_open, DirectoryPath.text(),
                               O_PATH | O_DIRECTORY | O_CLOEXEC));
}

Descriptor openInDirectory(const FileName &Name, int Flags) {
  Reply Opened = sendRequest(protocol::RequestKind::OpenFile, Flags, Name);
  if (Opened.Errno != ENOTCONN)
    return Descriptor(Opened.Errno ? -Opened.Errno : Opened.File.release());
  Descriptor Directory = openDirectory();
  if (!Directory)
    return Directory;
  return Descriptor(systemCall(SYS_openat, Directory.get(), Name.text(),
                               Flags | O_CLOEXEC | O_NOFOLLOW, 0660));
}

bool existsInDirectory(const FileName &Name) {
  return !systemCall(SYS_faccessat, openDirectory().get(), Name.text(), F_OK);
}

void removeFromDirectory(const FileName &Name) {
  systemCall(SYS_unlinkat, openDirectory().get(), Name.text(), 0);
}

void setRawProfilePrefix(const FileName &Prefix) {
  // The runtime would create a missing directory, and exit if it could not.
  if (!setReportPath || !openDirectory())
    return;
  // This is static because a thread's stack may be small.
  static FixedString<PATH_MAX> Path;
  Path = DirectoryPath;
  setReportPath((Path << "/" << Prefix.text()).text());
}

bool sendBinary(protocol::RequestKind Kind, const Descriptor &File) {
  return File && !sendRequest(Kind, 0, {}, File).Errno;
}

void reportFailure(int Errno) {
  char Program[17] = {};
  systemCall(SYS_prctl, PR_GET_NAME, Program);
  FileName Process;
  Process << Program << " (pid " << currentPid() << ")";
  if (!sendRequest(protocol::RequestKind::ReportFailure, Errno, Process).Errno)
    return;
  FixedString<512> Line;
  Line << "memprof-dump: warning: " << Process.text()
       << " has no complete heap table: ";
  if (Errno == ENOTSUP)
    Line << "its MemProf runtime is unknown\n";
  else
    Line << "cannot write to " << DirectoryPath.text() << " (errno " << Errno
         << ")\n";
  systemCall(SYS_write, STDERR_FILENO, Line.text(), Line.size());
}

} // namespace memprof::preload
