// A thread-safe pool that keeps one copy of each string.
#pragma once

#include "llvm/ADT/CachedHashString.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Allocator.h"

#include <array>
#include <mutex>

namespace memprof::detail {

class StringPool {
public:
  /// A copy that lasts as long as the pool. Equal strings get one address.
  llvm::StringRef save(llvm::StringRef Text);

private:
  struct Shard {
    std::mutex Lock;
    llvm::BumpPtrAllocator Memory;
    llvm::DenseSet<llvm::CachedHashStringRef> Known;
  };
  std::array<Shard, 8> Shards;
};

} // namespace memprof::detail
