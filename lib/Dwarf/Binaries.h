// The binaries that a job works with, each opened once.
#pragma once

#include "Binary/BinaryFinder.h"

namespace memprof::detail {

class DwarfFile;

/// Belongs to the caller of a load, and outlives it: whatever comes later can
/// ask the same files more.
class Binaries {
public:
  /// Opens the named binaries. \p Diag must outlive the result.
  static Expected<std::unique_ptr<Binaries>>
  create(const SearchOptions &Options, unsigned Threads, Diagnostics &Diag);
  ~Binaries();

  BinaryFinder &finder() { return *Finder; }
  unsigned threads() const { return Threads; }

  /// \p Binary, with its debug file.
  ModuleFiles filesOf(const std::shared_ptr<ElfFile> &Binary);
  /// The files of a loaded profile's module; none if it was bound to no ELF.
  ModuleFiles filesOf(const Module &M);

  /// The DWARF of \p Files, which has no units if they have none.
  DwarfFile &dwarfOf(const ModuleFiles &Files);
  /// Frees every DwarfFile, when nothing more will be asked soon.
  void closeDwarf();
  /// Frees the DWARF of \p Files, and the memory that their mapped pages take.
  /// The files stay usable, and dwarfOf() opens the DWARF again.
  void release(const ModuleFiles &Files);

private:
  explicit Binaries(unsigned Threads);

  unsigned Threads;
  std::unique_ptr<BinaryFinder> Finder;
  std::map<std::shared_ptr<ElfFile>, std::unique_ptr<DwarfFile>> Dwarves;
};

} // namespace memprof::detail
