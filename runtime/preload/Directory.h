// The directory of the recording, and requests to `record`. No descriptor stays
// open between calls, so the program cannot see one or close one.
#pragma once

#include "System.h"

#include "Record/Protocol.h"

namespace memprof::preload {

namespace protocol = detail::protocol;

using FileName = FixedString<sizeof(protocol::Request::Name)>;

/// Reads the settings. Returns false if no recording was asked for.
bool findDirectory(char **Environment);

/// Makes the programs that this process will execute a part of its run. Returns
/// whether that run began in an earlier program.
bool joinRun(char **Environment);

/// Opens a file of the recording. If `record` can be reached, it is asked to
/// open the file, because after setuid, chroot or a mount, the path may fail or
/// lead elsewhere.
Descriptor openInDirectory(const FileName &Name, int Flags);
bool existsInDirectory(const FileName &Name);
void removeFromDirectory(const FileName &Name);

/// Makes the runtime write to the recording. It adds ".PID" to \p Prefix.
void setRawProfilePrefix(const FileName &Prefix);

/// Sends \p File to `record`, and waits until it has been copied. Returns false
/// if `record` is not there or has no use for the file.
bool sendBinary(protocol::RequestKind Kind, const Descriptor &File);

/// Tells `record`, or else the user, why this process has no complete table.
void reportFailure(int Errno);

} // namespace memprof::preload
