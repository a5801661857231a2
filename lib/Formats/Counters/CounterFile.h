// The PGO counters of one file. LLVM reads them in a child process, which
// serializes them for the parent.
#pragma once

#include "Support/Reply.h"

#include "llvm/Object/BuildID.h"
#include "llvm/ProfileData/InstrProf.h"

#include <memory>
#include <vector>

namespace llvm {
class InstrProfCorrelator;
} // namespace llvm

namespace memprof::detail {

struct CounterFile {
  /// The child's reply, into which the names below point.
  std::shared_ptr<const std::string> Reply;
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
Error encodeCounters(StringRef Bytes,
                     const llvm::InstrProfCorrelator *Correlator,
                     bool KeepVTables, ReplyWriter &Out);

/// Reads what one call of encodeCounters wrote. Errors are left in \p In.
void decodeCounters(ReplyReader &In, CounterFile &File);

} // namespace memprof::detail
