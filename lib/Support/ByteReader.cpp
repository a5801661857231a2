#include "Support/ByteReader.h"

namespace memprof::detail {

void ByteReader::enter(uint64_t Begin, uint64_t Limit, const char *Name) {
  if (std::max(Begin, Limit) > File.size())
    reject(File.size(), formatStr("truncated: expected data up to offset {0}, "
                                  "found the end of the file",
                                  std::max(Begin, Limit)));
  else if (Begin > Limit)
    reject(Begin, formatStr("expected {0}, found that it ends earlier, at {1}",
                            Name, Limit));
  if (Err)
    return;
  Position = Begin;
  End = Limit;
  Region = Name;
}

void ByteReader::reject(uint64_t At, const std::string &Cause) {
  if (!Err)
    Err = formatStr("byte offset {0}: {1}", At, Cause);
  End = Position;
}

void ByteReader::overrun(uint64_t Size, const char *What) {
  reject(Position,
         formatStr("{0}expected {1} bytes for {2}, found {3} left in {4}",
                   Region ? "" : "truncated: ", Size, What, remaining(),
                   Region ? Region : "the file"));
}

void ByteReader::rejectCount(uint64_t At, uint64_t Count, uint64_t EntrySize,
                             const char *What) {
  reject(At, formatStr("{0}expected {1} of at most {2}, as {3} has {4} bytes "
                       "left, found {5}",
                       Region ? "" : "truncated or damaged: ", What,
                       remaining() / EntrySize, Region ? Region : "the file",
                       remaining(), Count));
}

Error ByteReader::takeError() const {
  if (Err)
    return fail("{0}", *Err);
  return Error::success();
}

} // namespace memprof::detail
