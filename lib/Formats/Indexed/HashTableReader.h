// Reading LLVM's on-disk chained hash tables without trusting them.
#pragma once

#include "Support/ByteReader.h"

namespace memprof::detail {

/// llvm::OnDiskChainedHashTable follows offsets unchecked. This reads through
/// the caller's ByteReader, which keeps any failure.
class HashTableReader {
public:
  /// While \p Visit runs, the reader is confined to the entry's data.
  using Visitor = llvm::function_ref<void(uint64_t Key)>;

  /// Reads the index at \p Offset. Only some tables store their keys' lengths.
  HashTableReader(ByteReader &In, uint64_t Offset, bool HasKeyLengths = true);

  uint64_t size() const { return Entries; }
  void forEach(Visitor Visit);
  /// Returns whether there is such an entry.
  bool find(uint64_t Key, Visitor Visit);

private:
  uint64_t bucketOffset(uint64_t Bucket);
  /// Returns where the bucket ends.
  uint64_t readBucket(uint64_t Bucket, uint64_t Offset, Visitor Visit);

  ByteReader &In;
  uint64_t Index;
  bool HasKeyLengths;
  uint64_t Buckets = 0;
  uint64_t Entries = 0;
};

} // namespace memprof::detail
