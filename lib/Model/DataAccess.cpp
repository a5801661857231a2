#include "Model/DataAccess.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

template <typename T> static void sortUnique(std::vector<T> &Items) {
  std::ranges::sort(Items);
  Items.erase(llvm::unique(Items), Items.end());
}

void DataAccess::append(DataAccess Other) {
  std::ranges::move(Other.Records, std::back_inserter(Records));
  std::ranges::move(Other.ColdSymbols, std::back_inserter(ColdSymbols));
  llvm::append_range(ColdHashes, Other.ColdHashes);
}

void DataAccess::normalize() {
  auto Key = [](const Record &R) { return std::tie(R.Hash, R.Symbol); };
  std::ranges::sort(Records, {}, Key);
  std::vector<Record> Summed;
  for (Record &Next : Records) {
    if (Summed.empty() || Key(Summed.back()) != Key(Next)) {
      Summed.push_back(std::move(Next));
      continue;
    }
    Record &Sum = Summed.back();
    Sum.AccessCount = llvm::SaturatingAdd(Sum.AccessCount, Next.AccessCount);
    llvm::append_range(Sum.Sites, Next.Sites);
  }
  Records = std::move(Summed);
  for (Record &Each : Records)
    sortUnique(Each.Sites);
  sortUnique(ColdSymbols);
  sortUnique(ColdHashes);
}

} // namespace memprof::detail
