// Access counts of static data, which indexed version 4 carries beside the
// heap.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace memprof::detail {

struct DataAccess {
  struct Site {
    std::string File;
    uint32_t Line = 0;
    auto operator<=>(const Site &) const = default;
  };
  struct Record {
    std::string Symbol;
    std::optional<uint64_t> Hash; ///< Set for a string literal.
    uint64_t AccessCount = 0;
    std::vector<Site> Sites;
  };

  std::vector<Record> Records;
  std::vector<std::string> ColdSymbols;
  std::vector<uint64_t> ColdHashes;

  bool empty() const {
    return Records.empty() && ColdSymbols.empty() && ColdHashes.empty();
  }
  void append(DataAccess Other);
  /// Gives symbols the names under which LLVM keeps them, which end at the
  /// first dot after any unique suffix. Then sums the records of one symbol and
  /// drops repeats, since LLVM refuses a file that has any. Keeps the order.
  void canonicalize();
  /// As canonicalize, and sorts everything.
  void normalize();
};

} // namespace memprof::detail
