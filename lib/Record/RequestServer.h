// Answering the requests of the preloaded library, as Protocol.h defines them.
#pragma once

#include "Record/BinaryCopier.h"
#include "Record/Protocol.h"
#include "Record/Recording.h"

#include <map>

namespace memprof::detail {

class RequestServer {
public:
  RequestServer(const Recording &Out, BinaryCopier &Copier);
  RequestServer(const RequestServer &) = delete;
  ~RequestServer();

  /// The value for protocol::SocketVariable. It is empty if there is no socket.
  const std::string &address() const { return Address; }
  /// This becomes readable when a request is waiting.
  int descriptor() const { return Socket; }
  /// Answers the next request. Returns false if none is waiting.
  bool serve();

  /// The processes that have no complete heap table, by the errno they gave.
  const std::map<int, std::vector<std::string>> &failures() const {
    return Failures;
  }

private:
  /// Returns 0 or an errno. Sets \p Opened if the reply carries a file.
  int handle(const protocol::Request &Request, int File, int &Opened);

  const Recording &Out;
  BinaryCopier &Copier;
  int Socket;
  std::string Address;
  std::map<int, std::vector<std::string>> Failures;
};

} // namespace memprof::detail
