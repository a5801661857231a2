#include "Support/StringPool.h"

#include "llvm/Support/xxhash.h"

namespace memprof::detail {

llvm::StringRef StringPool::save(llvm::StringRef Text) {
  if (Text.empty())
    return {};
  uint64_t Hash = llvm::xxh3_64bits(Text);
  Shard &Home = Shards[(Hash >> 32) % Shards.size()];
  std::scoped_lock Guard(Home.Lock);
  auto It = Home.Known.find({Text, static_cast<uint32_t>(Hash)});
  if (It == Home.Known.end())
    It =
        Home.Known.insert({Text.copy(Home.Memory), static_cast<uint32_t>(Hash)})
            .first;
  return It->val();
}

} // namespace memprof::detail
