// Every byte of a report, by type or by the reason why it has none.
#pragma once

#include "Analysis/Fields/Savings.h"

namespace memprof::detail {

struct TypeReport : TypeUse {
  Savings Gain;
  // What Gain comes to for all the objects.
  uint64_t IdleTotal = 0;
  uint64_t OversizedTotal = 0;
  uint64_t ReorderTotal = 0;
};

struct UntypedSite {
  RowTitle Title;
  std::string Detail; ///< See BlockType::Detail.
  uint64_t Bytes = 0;
};

struct UntypedGroup {
  UntypedReason Reason{};
  uint64_t Bytes = 0;
  std::vector<UntypedSite> Sites; ///< The most bytes first.
};

/// Figures are for one run if the report's are.
struct FieldReport {
  /// These two add up to the report's bytes, whichever types are selected.
  uint64_t TypedBytes = 0;
  uint64_t UntypedBytes = 0;
  // Parts of TypedBytes.
  uint64_t OverheadBytes = 0;
  uint64_t OpaqueBytes = 0;
  /// The part of UntypedBytes that the system's libraries allocate.
  uint64_t SystemBytes = 0;

  std::vector<TypeReport> Types;
  std::vector<UntypedGroup> Untyped; ///< The most bytes first.
};

/// Fails unless \p R has histograms, or is empty.
Error requireHistograms(const Report &R);

/// Lists the types that match one of \p Patterns, or all if there are none.
/// Fails if the debug info can give no type at all. The result is good while
/// \p Types lives.
Expected<FieldReport> reportFields(const Report &R, BlockTypes &Types,
                                   ArrayRef<std::string> Patterns,
                                   Diagnostics &Diag);

/// Printable, and shortened if it is long, unless \p R wants names in full.
std::string typeText(const Report &R, StringRef Name);

/// One word, for programs.
StringRef nameOf(UntypedReason Reason);
StringRef nameOf(TypeSource Source);
/// The reason, and its remedy.
Message explain(UntypedReason Reason);

} // namespace memprof::detail
