// The real load, for bytes that are in memory and a program that is made up.
#pragma once

#include "Formats/Indexed/IndexedWriter.h"
#include "Formats/Yaml/YamlPrinter.h"
#include "Load/Recipes.h"

namespace memprof::detail {

/// Knows every module. An address's lowest three bits pick one of eight chains,
/// which repeat, extend and recurse; with the next bit set, there is no answer.
struct MadeUpSymbolizer : Symbolizer {
  bool knows(std::string_view) override { return true; }
  std::vector<std::vector<SourceFrame>>
  symbolize(std::string_view, std::span<const uint64_t> Addresses) override;
};

/// Anonymous files, and what a recipe needs to load them.
class MemoryLoad {
public:
  explicit MemoryLoad(ArrayRef<std::string> Files, unsigned Threads = 1);
  MemoryLoad(const MemoryLoad &) = delete;
  ~MemoryLoad();

  template <typename Recipe> auto run(Recipe Load) {
    return Load(Options, *Bins, Diag);
  }

  struct : Diagnostics {
    void note(const Message &Text) override { Notes += Text.text() + "\n"; }
    std::string Notes;
  } Diag;
  LoadOptions Options;
  std::unique_ptr<Binaries> Bins;

private:
  MadeUpSymbolizer Symbols;
  std::vector<int> Descriptors;
};

Expected<std::string> indexedBytes(const Listing &From,
                                   IndexedOptions Options = {});
/// Stops soon after \p Limit bytes.
std::string yamlText(const Listing &From, size_t Limit = SIZE_MAX);

} // namespace memprof::detail
