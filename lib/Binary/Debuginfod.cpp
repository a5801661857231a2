#include "Binary/Debuginfod.h"

#include "Support/InputFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <unistd.h>

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::sys::Process;

namespace memprof::detail {

/// After a server has timed out, the others get this long to start an answer.
static constexpr std::chrono::seconds Grace(1);
/// A file with this suffix, beside a cached file, holds its path on the server.
static constexpr const char *ServedSuffix = ".path";
/// The object whose query is running. The client calls back on the thread that
/// asked.
static thread_local Debuginfod *Asking = nullptr;

Expected<std::unique_ptr<Debuginfod>> Debuginfod::connect() {
  std::string Urls = Process::GetEnv("DEBUGINFOD_URLS").value_or("");
  if (StringRef(Urls).trim().empty())
    return fail("debuginfod needs the servers' URLs in DEBUGINFOD_URLS");

  std::string Cause;
  auto Library = llvm::sys::DynamicLibrary::getPermanentLibrary(
      "libdebuginfod.so.1", &Cause);
  if (!Library.isValid())
    return fail("debuginfod needs elfutils' client library (on Debian, the "
                "package libdebuginfod1): {0}",
                Cause);
  auto Bind = [&]<typename Fn>(Fn *&Pointer, const char *Name) {
    Pointer = reinterpret_cast<Fn *>(Library.getAddressOfSymbol(Name));
    return Pointer != nullptr;
  };
  std::unique_ptr<Debuginfod> Self(new Debuginfod);
  void *(*Begin)() = nullptr;
  if (Bind(Begin, "debuginfod_begin") && Bind(Self->End, "debuginfod_end") &&
      Bind(Self->FindDebugInfo, "debuginfod_find_debuginfo") &&
      Bind(Self->FindExecutable, "debuginfod_find_executable") &&
      Bind(Self->SetProgress, "debuginfod_set_progressfn") &&
      Bind(Self->GetUrl, "debuginfod_get_url"))
    Self->Client = Begin();
  if (!Self->Client)
    return fail("debuginfod: libdebuginfod.so.1 could not start a client");
  Bind(Self->GetHeaders, "debuginfod_get_headers");
  Self->HasOneServer = !StringRef(Urls).trim().contains(' ');
  // The client would wait for a hung server three times, and only this variable
  // changes that. No thread of ours has started yet.
  setenv("DEBUGINFOD_RETRY_LIMIT", "0", /*replace=*/0);
  return Self;
}

Debuginfod::~Debuginfod() {
  if (Client)
    End(Client);
}

/// Where the client keeps its cache, by its documented rules.
static std::string cacheDirectory() {
  if (auto Chosen = Process::GetEnv("DEBUGINFOD_CACHE_PATH"))
    return *Chosen;
  llvm::SmallString<256> Home;
  path::home_directory(Home);
  std::string Old = joinPath(Home, ".debuginfod_client_cache");
  if (fs::exists(Old))
    return Old;
  path::cache_directory(Home);
  return joinPath(Home, "debuginfod_client");
}

int Debuginfod::cancelUnlessAnswered(void *Client, long /*Done*/,
                                     long /*Total*/) {
  Asking->Cancelled |= !Asking->GetUrl(Client) &&
                       std::chrono::steady_clock::now() - Asking->Asked > Grace;
  return Asking->Cancelled;
}

void Debuginfod::keepServedPath(StringRef Path) {
  const char *Headers = GetHeaders ? GetHeaders(Client) : nullptr;
  for (StringRef Line : llvm::split(Headers ? Headers : "", '\n'))
    if (Line.consume_front_insensitive("x-debuginfod-file:"))
      // An error is ignored, since only the module's name is lost.
      llvm::consumeError(llvm::writeToOutput(Path.str() + ServedSuffix,
                                             [&](llvm::raw_ostream &Out) {
                                               Out << Line.trim();
                                               return Error::success();
                                             }));
}

std::string Debuginfod::servedAs(StringRef Path) {
  auto Text = llvm::MemoryBuffer::getFile(Path + ServedSuffix);
  return Text ? (*Text)->getBuffer().str() : "";
}

Expected<std::string> Debuginfod::fetch(StringRef BuildId, Artifact Kind) {
  bool IsDebug = Kind == Artifact::DebugInfo;
  constexpr const char *Hung =
      "a server timed out (DEBUGINFOD_TIMEOUT), so it is no longer waited for";
  // In the cache, an empty file means that no server has the file.
  std::string Cached = joinPath(
      cacheDirectory(), BuildId + (IsDebug ? "/debuginfo" : "/executable"));
  uint64_t Size = 0;
  if (TimedOut && HasOneServer) {
    if (!fs::file_size(Cached, Size) && Size)
      return Cached;
    return failWith(Hung);
  }

  char *Path = nullptr;
  Asking = this;
  Cancelled = false;
  Asked = std::chrono::steady_clock::now();
  // A size of 0 says that the id is in hex.
  int Result = (IsDebug ? FindDebugInfo : FindExecutable)(
      Client, BuildId.str().c_str(), 0, &Path);
  std::unique_ptr<char, decltype(&free)> FreePath(Path, free);
  if (Result >= 0) {
    close(Result);
    keepServedPath(Path);
    return std::string(Path);
  }
  if (Cancelled) {
    // The client records a cancelled query as a miss, which would keep every
    // user of the cache from asking a sound server.
    if (!fs::file_size(Cached, Size) && !Size)
      unlink(Cached.c_str());
    return failWith(Hung);
  }
  if (Result == -ETIME || Result == -ETIMEDOUT) {
    TimedOut = true;
    SetProgress(Client, cancelUnlessAnswered);
    return failWith(Hung);
  }
  if (Result != -ENOENT)
    return failWith(std::generic_category().message(-Result));
  return fail("not found, or the server answered with an error such as 403 or "
              "500; the client does not tell these apart, and keeps the miss "
              "in its cache ({0}) for 600 s by default: remove the id's "
              "directory there to ask again",
              cacheDirectory());
}

} // namespace memprof::detail
