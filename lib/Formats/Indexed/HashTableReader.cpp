#include "Formats/Indexed/HashTableReader.h"

#include <bit>

namespace memprof::detail {

HashTableReader::HashTableReader(ByteReader &In, uint64_t Offset,
                                 bool HasKeyLengths)
    : In(In), Index(Offset), HasKeyLengths(HasKeyLengths) {
  In.seek(Offset);
  Buckets = In.count(8, "a bucket count");
  Entries = In.read("a hash table's entry count");
  In.bytes(8 * Buckets, "a hash table's index");
  if (!std::has_single_bit(Buckets))
    In.reject(Offset,
              formatStr("expected a bucket count that is a power of two, "
                        "found {0}",
                        Buckets));
}

uint64_t HashTableReader::bucketOffset(uint64_t Bucket) {
  In.seek(Index + 16 + 8 * Bucket);
  return In.read("a bucket's offset");
}

uint64_t HashTableReader::readBucket(uint64_t Bucket, uint64_t Offset,
                                     Visitor Visit) {
  constexpr const char *Payload = "a hash table's payload";
  In.enter(Offset, Index, Payload);
  for (auto Left = In.read<uint16_t>("a bucket's size"); Left && In.ok();
       --Left) {
    uint64_t At = In.offset();
    uint64_t Hash = In.read("a hash");
    uint64_t KeyLength = HasKeyLengths ? In.read("a key's length") : 8;
    uint64_t Length = In.read("an entry's length");
    uint64_t Key = In.read("a key");
    if (KeyLength != 8 || Hash != Key || (Key & (Buckets - 1)) != Bucket)
      In.reject(At, formatStr("expected an 8-byte key that equals its hash and "
                              "belongs in bucket {0}, found {1:x} of {2} bytes "
                              "with hash {3:x}",
                              Bucket, Key, KeyLength, Hash));
    uint64_t Data = In.offset();
    In.bytes(Length, "an entry's data");
    if (!In.ok())
      break;
    In.enter(Data, Data + Length, "its hash table entry");
    Visit(Key);
    In.enter(Data + Length, Index, Payload);
  }
  return In.offset();
}

void HashTableReader::forEach(Visitor Visit) {
  uint64_t Seen = 0;
  uint64_t End = 0;
  for (uint64_t Bucket = 0; Bucket < Buckets && In.ok(); ++Bucket) {
    uint64_t Offset = bucketOffset(Bucket);
    if (!Offset)
      continue;
    if (Offset < End)
      In.reject(
          In.offset() - 8,
          formatStr("expected a bucket after the previous one, which ends "
                    "at offset {0}, found {1}",
                    End, Offset));
    End = readBucket(Bucket, Offset, [&](uint64_t Key) {
      ++Seen;
      Visit(Key);
    });
  }
  if (Seen != Entries)
    In.reject(Index + 8,
              formatStr("expected the {0} entries that the hash table "
                        "counts, found {1}",
                        Entries, Seen));
}

bool HashTableReader::find(uint64_t Key, Visitor Visit) {
  bool Found = false;
  uint64_t Bucket = Key & (Buckets - 1);
  if (uint64_t Offset = bucketOffset(Bucket))
    readBucket(Bucket, Offset, [&](uint64_t Candidate) {
      if (Candidate == Key && !std::exchange(Found, true))
        Visit(Key);
    });
  return Found;
}

} // namespace memprof::detail
