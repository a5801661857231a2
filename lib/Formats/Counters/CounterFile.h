// The PGO counters of one file, and their way out of the child process in which
// LLVM reads them.
#pragma once

#include "Support/Error.h"

#include "llvm/Object/BuildID.h"
#include "llvm/ProfileData/InstrProf.h"

#include <vector>

namespace llvm {
class InstrProfCorrelator;
} // namespace llvm

namespace memprof::detail {

struct CounterFile {
  /// What encodeCounters returned. The names below point into it.
  std::string Encoded;
  llvm::InstrProfKind Kind = llvm::InstrProfKind::Unknown;
  std::vector<llvm::NamedInstrProfRecord> Records;
  std::vector<llvm::object::BuildID> BinaryIds;
  std::vector<StringRef> VTables;
  llvm::SmallVector<llvm::TemporalProfTraceTy> Traces;
  uint64_t TraceStreamSize = 0;
  /// Only raw traces take the weight of their input, as in llvm-profdata.
  bool IsRaw = false;
  std::vector<StringRef> Warnings;
};

/// Reads raw, indexed or text counters with LLVM's reader, checks that LLVM's
/// writer will accept them, and encodes them. Damage may crash this function,
/// so it belongs in a child process. \p Correlator may be null.
Expected<std::string>
encodeCounters(StringRef Bytes, const llvm::InstrProfCorrelator *Correlator,
               bool KeepVTables);

/// Fills in the other members of \p File from File.Encoded.
Error decodeCounters(CounterFile &File);

} // namespace memprof::detail
