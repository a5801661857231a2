// The sources of symbols for each module, and the chain that falls through
// them.
#pragma once

#include "Dwarf/Binaries.h"
#include "Symbolize/Findings.h"
#include "Symbolize/Gsym/GsymReader.h"
#include "memprof/Symbolizer.h"

#include <deque>

namespace memprof::detail {

struct SymbolOptions {
  std::vector<std::string> GsymFiles;
  Symbolizer *Custom = nullptr;
  /// Whether an input that matches no binary is bad.
  bool RequireBinary = true;
};

class ModuleSymbols {
public:
  static Expected<std::unique_ptr<ModuleSymbols>>
  create(Binaries &Bins, const SymbolOptions &Options, Diagnostics &Diag);

  /// Finds sources for the modules of one raw input, and enters their paths.
  /// \p Name is for warnings.
  Error bind(Profile &Input, StringRef Name = {});

  /// Looks up the addresses of \p P, whose modules have all been bound: in
  /// DWARF, else GSYM, else the symbol table. No address is looked up twice.
  Expected<Findings> examine(const Profile &P);

  /// The distinct ELF virtual addresses that \p P has in \p Binary, ascending.
  std::vector<uint64_t> addressesIn(const Profile &P, const ElfFile &Binary);

  bool hasSources(const Module &M);
  /// The files that serve \p M, for a person to read.
  std::string describeSources(const Module &M);

  /// Warns of each named file that served no module.
  void warnOfUnusedFiles() const;

private:
  struct Sources {
    ModuleFiles Files;
    GsymSet *Gsym = nullptr;
    bool Custom = false;
    /// Whether a search with addresses in hand has been made.
    bool Searched = false;
    bool any() const { return Files.Binary || Gsym || Custom; }
  };

  /// What has been learnt of one binary's addresses.
  struct Memory {
    KeyTable<> Addresses;
    std::deque<Answer> Answers;
    std::vector<Message> Problems;
  };

  ModuleSymbols(Binaries &Bins, const SymbolOptions &Options, Diagnostics &Diag)
      : Bins(Bins), Finder(Bins.finder()), Custom(Options.Custom), Diag(Diag) {}
  Error search(const Module &Wanted, ArrayRef<uint64_t> Addresses,
               Sources &Out);
  Error resolve(const Module &Wanted, const Sources &From, Batch &Work);
  Error learn(const Module &Wanted, const Sources &From,
              std::vector<uint64_t> Addresses, Memory &Learnt);
  Error noMatch(const Profile &Input);

  Binaries &Bins;
  BinaryFinder &Finder;
  Symbolizer *Custom;
  Diagnostics &Diag;
  std::vector<GsymSet> Gsyms;
  std::map<ModuleKey, Sources> Known;
  /// By debug file or, without one, by entry in Known.
  std::map<const void *, Memory> Memories;
};

} // namespace memprof::detail
