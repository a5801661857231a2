#include "Record/RequestServer.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/RandomNumberGenerator.h"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace memprof::detail {

RequestServer::RequestServer(const Recording &Out, BinaryCopier &Copier)
    : Out(Out), Copier(Copier),
      Socket(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  std::array<uint8_t, (protocol::SocketNameSize + protocol::KeySize) / 2>
      Random{};
  if (llvm::getRandomBytes(Random.data(), Random.size()))
    return;
  std::string NameAndKey = llvm::toHex(Random);
  sockaddr_un Name = {.sun_family = AF_UNIX};
  NameAndKey.copy(Name.sun_path + 1, protocol::SocketNameSize);
  if (!bind(Socket, reinterpret_cast<sockaddr *>(&Name),
            offsetof(sockaddr_un, sun_path) + 1 + protocol::SocketNameSize))
    Address = std::move(NameAndKey);
}

RequestServer::~RequestServer() { close(Socket); }

int RequestServer::handle(const protocol::Request &Request, int File,
                          int &Opened) {
  StringRef Name(Request.Name, strnlen(Request.Name, sizeof(Request.Name)));
  std::string Path = formatStr("/proc/self/fd/{0}", File);
  switch (Request.Kind) {
  case protocol::RequestKind::CopyProgram:
    return Copier.copyProgram(Path) ? 0 : ENOEXEC;
  case protocol::RequestKind::CopyLibrary:
    Copier.copyLibrary(Path);
    return 0;
  case protocol::RequestKind::OpenFile:
    // The process may have fewer privileges than this one.
    if (!isProfileName(Name) || Name.contains('/'))
      return EACCES;
    Opened = open(joinPath(Out.directory(), Name).c_str(),
                  (Request.Number & (O_ACCMODE | O_CREAT | O_EXCL | O_APPEND)) |
                      O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                  0660);
    return Opened < 0 ? errno : 0;
  case protocol::RequestKind::ReportFailure:
    Failures[Request.Number].push_back(printable(Name));
    return 0;
  }
  return EINVAL;
}

namespace {
/// The control data of a message that carries up to two descriptors.
struct ControlData {
  alignas(cmsghdr) std::array<char, sizeof(cmsghdr)> Header{};
  std::array<int, 2> Files = {-1, -1};
};
} // namespace

static void sendReply(int Socket, int Errno, int File) {
  cmsghdr Header = {CMSG_LEN(sizeof(File)), SOL_SOCKET, SCM_RIGHTS};
  ControlData Control = {.Files = {File, -1}};
  memcpy(Control.Header.data(), &Header, sizeof(Header));
  iovec Data = {&Errno, sizeof(Errno)};
  msghdr Reply = {nullptr, 0,        &Data,
                  1,       &Control, File < 0 ? 0 : sizeof(Control)};
  sendmsg(Socket, &Reply, MSG_NOSIGNAL | MSG_DONTWAIT);
}

bool RequestServer::serve() {
  protocol::Request Request = {};
  ControlData Control;
  iovec Data = {&Request, sizeof(Request)};
  msghdr Received = {nullptr, 0, &Data, 1, &Control, sizeof(Control)};
  ssize_t Size = recvmsg(Socket, &Received, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (Size < 0)
    return false;
  auto [ReplySocket, File] = Control.Files;
  int Opened = -1;
  if (static_cast<size_t>(Size) == sizeof(Request) &&
      StringRef(Address).ends_with(StringRef(Request.Key, protocol::KeySize))) {
    int Errno = handle(Request, File, Opened);
    sendReply(ReplySocket, Errno, Opened);
  }
  for (int Each : {ReplySocket, File, Opened})
    if (Each >= 0)
      close(Each);
  return true;
}

} // namespace memprof::detail
