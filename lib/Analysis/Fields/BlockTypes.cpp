#include "Analysis/Fields/BlockTypes.h"

#include "Analysis/Fields/CallTypes.h"

#include "llvm/Support/Regex.h"

namespace memprof::detail {

struct BlockTypes::Assumption {
  std::string Pattern;
  llvm::Regex Site;
  const DataType *Type;
  std::map<std::pair<LocationId, uint32_t>, bool> Matches;
  bool IsUsed = false;
};

BlockTypes::BlockTypes(const Report &R, Binaries &Bins, bool CallsAreApart)
    : R(R),
      Calls(std::make_unique<CallTypes>(R.profile(), Bins, CallsAreApart)) {}
BlockTypes::~BlockTypes() = default;

Error BlockTypes::failure() const { return Calls->failure(); }

Error BlockTypes::assume(StringRef SitePattern, StringRef Type) {
  if (Error Err = checkPattern(SitePattern))
    return Err;
  Expected<const DataType *> Found = Calls->types().named(Type);
  if (!Found)
    return Found.takeError();
  Assumptions.push_back(
      {SitePattern.str(), llvm::Regex(SitePattern), &(*Found)->innermost()});
  return Error::success();
}

std::vector<std::string> BlockTypes::unusedAssumptions() const {
  std::vector<std::string> Idle;
  for (const Assumption &Each : Assumptions)
    if (!Each.IsUsed)
      Idle.push_back(Each.Pattern);
  return Idle;
}

static BlockType untyped(UntypedReason Reason, std::string Detail = {}) {
  return {.Reason = Reason, .Detail = std::move(Detail)};
}

/// Whether every block can be \p Cookie bytes and then whole objects.
static bool holdsArrays(const Mib &Stats, uint64_t Size, uint64_t Cookie) {
  auto Fits = [&](uint64_t Bytes, uint64_t Blocks) {
    uint64_t Cookies = llvm::SaturatingMultiply(Cookie, Blocks);
    return Bytes >= Cookies && (Bytes - Cookies) % Size == 0;
  };
  // The runtime counts an empty array as one byte.
  bool HasEmpty = !Cookie && Stats[Field::MinSize] == 1;
  return Fits(Stats[Field::MaxSize], 1) &&
         (HasEmpty ||
          (Fits(Stats[Field::MinSize], 1) &&
           Fits(Stats[Field::TotalSize], Stats[Field::AllocCount])));
}

BlockType BlockTypes::matchSizes(const DataType &Found, TypeSource Source,
                                 bool MayBeArray, bool MayBeSingle,
                                 const Mib &Stats) {
  uint64_t Least = Stats[Field::MinSize];
  uint64_t Most = Stats[Field::MaxSize];
  bool IsUniform = Least && Least == Most &&
                   Stats[Field::TotalSize] ==
                       llvm::SaturatingMultiply(Most, Stats[Field::AllocCount]);
  if (Found.Kind == TypeKind::Declared) {
    // "new T" asks for exactly sizeof(T).
    if (!MayBeArray && IsUniform)
      return {.Shape = &Shapes.opaque(Found, Most), .Source = Source};
    return untyped(UntypedReason::OnlyDeclared, Found.Name);
  }
  auto SizeMismatch = [&] {
    return untyped(
        UntypedReason::SizeMismatch,
        formatStr("{0} has {1} bytes, the blocks {2}", Found.Name, Found.Size,
                  Least == Most ? std::to_string(Most)
                                : formatStr("{0} to {1}", Least, Most)));
  };
  if (!Found.Size)
    return SizeMismatch();

  BlockType Block{.Shape = &Shapes.of(Found), .Source = Source};
  if (MayBeSingle && IsUniform && Most == Found.Size)
    return Block;
  // A flexible array, or C89's array of one.
  const Slot *Last =
      Block.Shape->Slots.empty() ? nullptr : &Block.Shape->Slots.back();
  Block.HasFlexibleArray =
      MayBeSingle && !Block.Shape->IsOverhead && Last && Last->Type &&
      Last->Type->Element && Least >= Last->Offset &&
      (!Last->Size || (Source == TypeSource::Assumed &&
                       Last->Size == Last->Type->Element->Size));
  if (Block.HasFlexibleArray)
    return Block;
  if (!MayBeArray)
    return SizeMismatch();

  // A destructor calls for a cookie, but so may an operator delete[].
  uint64_t Cookie = std::max<uint64_t>(Found.Align, 8);
  bool Plain = holdsArrays(Stats, Found.Size, 0);
  if (Source == TypeSource::New && Found.isRecord() &&
      (Found.HasDestructor || !Plain) && holdsArrays(Stats, Found.Size, Cookie))
    Block.Cookie = &Shapes.cookie(Cookie);
  return Block.Cookie || Plain ? Block : SizeMismatch();
}

BlockType BlockTypes::fromDebugInfo(ContextId Id) {
  const Context &C = R.profile().Contexts[Id];
  ArrayRef<LocationId> Stack = R.stackOf(Id);
  // All its frames were the profiler's.
  if (Stack.empty())
    return untyped(UntypedReason::SystemLibrary);

  // Outwards, for as long as functions only hand the memory on. Bytes may yet
  // turn out to be storage for something.
  const CallType *Best = nullptr;
  bool MayPool = false;
  for (LocationId Place : Stack) {
    const CallType &Here = Calls->at(Place);
    if (Here.Reason && (Place == Stack.front() || !Here.Detail.empty() ||
                        Here.Reason == UntypedReason::Ambiguous))
      return untyped(*Here.Reason, Here.Detail);
    MayPool |= Here.MayPool;
    if (Here.Type && (!Best || !Here.Type->IsByte))
      Best = &Here;
    if (!Here.AllForward)
      break;
  }
  const DataType *Type =
      Best ? Best->Type : Calls->at(Stack.front()).TailCalled;
  if (!Type)
    return untyped(C.AllocatedBy == Allocator::Malloc
                       ? UntypedReason::Malloc
                       : UntypedReason::UntypedNew);
  if (Best && Best->IsFromNew)
    return matchSizes(*Type, TypeSource::New,
                      Best->NewForm != AllocatingCall::Form::Single,
                      Best->NewForm != AllocatingCall::Form::Array, C.Stats);
  return matchSizes(*Type,
                    MayPool && !Type->IsByte ? TypeSource::WrappedAllocator
                                             : TypeSource::Allocator,
                    true, true, C.Stats);
}

/// Tries the frames up to the site, and beyond it while they are wrappers.
BlockTypes::Assumption *BlockTypes::assumptionFor(ContextId Id) {
  auto Matches = [&](Assumption &Rule, FrameRef Ref) {
    auto [It, IsNew] = Rule.Matches.try_emplace({Ref.Place, Ref.Depth});
    if (IsNew) {
      const Frame &F = R.frameAt(Ref);
      const DisplayName &Name = R.nameOf(F.Function);
      It->second =
          Rule.Site.match(Name.Short) || Rule.Site.match(Name.Demangled) ||
          Rule.Site.match(Name.Linkage) || Rule.Site.match(R.sourceOf(Ref)) ||
          Rule.Site.match(formatStr("{0}:{1}", R.fileOf(F), F.Line));
    }
    return It->second;
  };
  FrameRef Site = R.siteOf(Id);
  bool IsPastSite = false;
  for (LocationId Place : R.stackOf(Id))
    for (uint32_t Depth = 0; Depth < R.profile().Locations[Place].FrameCount;
         ++Depth) {
      for (Assumption &Rule : Assumptions)
        if (Matches(Rule, {Place, Depth}))
          return &Rule;
      IsPastSite |= FrameRef{Place, Depth} == Site;
      if (IsPastSite && Depth >= Calls->at(Place).ForwardingFrames)
        return nullptr;
    }
  return nullptr;
}

BlockType BlockTypes::of(ContextId Id) {
  const Context &C = R.profile().Contexts[Id];
  if (C.Histogram.empty() ||
      !hasAll(C.Stats.fields(), {Field::AllocCount, Field::TotalSize,
                                 Field::MinSize, Field::MaxSize}))
    return untyped(UntypedReason::NoHistogram);
  BlockType Block = fromDebugInfo(Id);
  // "new char[N]" says no more than malloc does.
  if (Assumptions.empty() ||
      (Block.Shape &&
       !(Block.Shape->Type->IsByte && Block.Source == TypeSource::New)))
    return Block;
  Assumption *Rule = assumptionFor(Id);
  if (!Rule)
    return Block;
  Rule->IsUsed = true;
  return matchSizes(*Rule->Type, TypeSource::Assumed, true, true, C.Stats);
}

} // namespace memprof::detail
