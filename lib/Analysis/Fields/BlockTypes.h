// The type of the blocks that each context allocates.
#pragma once

#include "Analysis/Fields/Layout.h"
#include "Analysis/Report/Report.h"

#include <memory>

namespace memprof::detail {

class Binaries;
class CallTypes;

/// How a type is known.
enum class TypeSource : uint8_t {
  New,
  Allocator,
  /// An allocator that calls a function of the user's, which may be a pool.
  WrappedAllocator,
  Assumed,
};

/// Why it is not.
enum class UntypedReason : uint8_t {
  NoHistogram,
  NoBinary,
  NoDebugInfo,
  SystemLibrary,
  LineTablesOnly,
  MissingDebugInfo,
  Malloc,
  UntypedNew,
  OnlyDeclared,
  SizeMismatch,
  Ambiguous,
  Damaged,
};

struct BlockType {
  /// A block is the cookie and then objects of Shape, which is null if there is
  /// no type.
  const Layout *Shape = nullptr;
  const Layout *Cookie = nullptr;
  /// A block is one object, whose last field takes the rest of it.
  bool HasFlexibleArray = false;
  TypeSource Source = TypeSource::New;

  UntypedReason Reason = UntypedReason::SizeMismatch;
  /// The type that could not be used, or the damage.
  std::string Detail;

  uint64_t start() const { return Cookie ? Cookie->Size : 0; }
};

/// Reads debug info only as contexts are asked about. The report and the
/// binaries, with their DWARF, must outlive it, and it must outlive its
/// answers.
class BlockTypes {
public:
  /// \p CallsAreApart: the load did not sum calls with equal source frames.
  BlockTypes(const Report &R, Binaries &Bins, bool CallsAreApart = false);
  ~BlockTypes();

  /// Gives \p Type to the contexts without one whose site matches. Fails on a
  /// bad expression, or a type that is not defined.
  Error assume(StringRef SitePattern, StringRef Type);
  /// The expressions of assume() that have matched no context without a type.
  std::vector<std::string> unusedAssumptions() const;

  BlockType of(ContextId Id);

  /// Fails if debug info went unread for lack of a resource.
  Error failure() const;

private:
  struct Assumption;

  BlockType fromDebugInfo(ContextId Id);
  Assumption *assumptionFor(ContextId Id);
  BlockType matchSizes(const DataType &Found, TypeSource Source,
                       bool MayBeArray, bool MayBeSingle, const Mib &Stats);

  const Report &R;
  std::unique_ptr<CallTypes> Calls;
  Layouts Shapes;
  std::vector<Assumption> Assumptions;
};

} // namespace memprof::detail
