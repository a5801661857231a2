// The sources of symbols for each module, and the chain that falls through
// them.
#pragma once

#include "Symbolize/BinaryFinder.h"
#include "Symbolize/GsymReader.h"
#include "Symbolize/Runtime.h"

namespace memprof {

/// What symbolization learnt about a location, besides its frames.
struct Finding {
  Gap Why = Gap::None;
  Role Is = Role::Program; ///< Of its outermost frame.
};

struct Findings {
  Table<LocationId, Finding> Locations;
  /// For each module: what its sources found missing or damaged.
  Table<ModuleId, std::vector<std::string>> Problems;
  /// The module that took over the locations of each: the first of those that
  /// turned out to be one binary.
  Table<ModuleId, ModuleId> BatchOf;
};

class ModuleSymbols {
public:
  /// \p Custom may be null.
  static Expected<std::unique_ptr<ModuleSymbols>>
  create(const SearchOptions &Options, Symbolizer *Custom, unsigned Threads,
         Diagnostics &Diag);

  /// Finds sources for the modules of one raw input, and fails if it has none.
  Error locate(const Profile &Input);

  /// Gives the addresses of \p P their frames: from DWARF, else GSYM, else the
  /// symbol table. Its modules have all been through locate().
  Expected<Findings> symbolize(Profile &P);

  /// The distinct ELF virtual addresses that \p P has in \p Binary, ascending.
  std::vector<uint64_t> addressesIn(const Profile &P, const ElfFile &Binary);

  bool hasSources(const Module &M);
  /// The files that serve \p M, for a person to read.
  std::string describeSources(const Module &M);

  /// Warns of each named file that served no module.
  void warnOfUnusedFiles() const;

  BinaryFinder &finder() { return *Finder; }

private:
  struct Sources {
    ModuleFiles Files;
    GsymSet *Gsym = nullptr;
    bool Custom = false;
    /// Whether a search with addresses in hand has been made.
    bool Searched = false;
    bool any() const { return Files.Binary || Gsym || Custom; }
  };

  ModuleSymbols(Symbolizer *Custom, unsigned Threads, Diagnostics &Diag)
      : Custom(Custom), Threads(Threads), Diag(Diag) {}
  Error search(const Module &Wanted, ArrayRef<uint64_t> Addresses,
               Sources &Out);
  Error resolve(const Module &Wanted, const Sources &From, Batch &Work);
  Error noMatch(const Profile &Input);

  Symbolizer *Custom;
  unsigned Threads;
  Diagnostics &Diag;
  std::unique_ptr<BinaryFinder> Finder;
  std::vector<GsymSet> Gsyms;
  std::map<ModuleKey, Sources> Known;
};

} // namespace memprof
