#include "Analysis/Fields/FieldReport.h"

#include "Support/Text.h"

#include "llvm/Support/Regex.h"

#include <set>

namespace memprof::detail {

using llvm::SaturatingAdd;

StringRef nameOf(UntypedReason Reason) {
  static constexpr std::array Names = {
      "no-histogram",   "no-binary",        "no-debug-info",
      "system-library", "line-tables-only", "missing-debug-info",
      "malloc",         "untyped-new",      "only-declared",
      "misfit",         "ambiguous",        "damaged"};
  return Names[static_cast<size_t>(Reason)];
}

StringRef nameOf(TypeSource Source) {
  static constexpr std::array Names = {"new", "allocator", "wrapped-allocator",
                                       "assumed"};
  return Names[static_cast<size_t>(Source)];
}

std::string typeText(const Report &R, StringRef Name) {
  constexpr size_t LongestTypeName = 64;
  if (R.options().FullNames)
    return printable(Name);
  std::string Text = Name.str();
  for (StringRef Noise : {"__cxx11::", "__1::"})
    for (size_t At; (At = Text.find("std::" + Noise.str())) != Text.npos;)
      Text.erase(At + 5, Noise.size());
  return printable(Text.size() > LongestTypeName ? shortenTemplates(Text)
                                                 : Text);
}

Message explain(UntypedReason Reason) {
  switch (Reason) {
  case UntypedReason::NoHistogram:
    return "no histogram; compile with -mllvm -memprof-histogram";
  case UntypedReason::NoBinary:
    return Message("allocated in a module whose binary was not found") +
           Remedy::AddLibraries;
  case UntypedReason::NoDebugInfo:
    return Message("allocated by code without debug info; compile it with -g") +
           Remedy::NameDebugFile;
  case UntypedReason::SystemLibrary:
    return Message("allocated inside a system library or the profiler, which "
                   "are not instrumented") +
           Remedy::AssumeType;
  case UntypedReason::LineTablesOnly:
    return "the debug info has line tables only, and no types; compile with -g "
           "in place of -gmlt";
  case UntypedReason::MissingDebugInfo:
    return Message(
               "split debug info is missing; put the .dwo, .dwp or dwz files "
               "beside the binary") +
           Remedy::AddDebugDirectory;
  case UntypedReason::Malloc:
    return Message("from malloc, whose calls have no type") +
           Remedy::AssumeType;
  case UntypedReason::UntypedNew:
    return Message("from a call of operator new that has no type: it is bare, "
                   "in a library function, or merged by the optimizer, or the "
                   "build lacks clang 22, -g or -O1") +
           Remedy::AssumeType;
  case UntypedReason::OnlyDeclared:
    return "the debug info only declares the type; compile with "
           "-fstandalone-debug";
  case UntypedReason::SizeMismatch:
    return Message("the type does not fit the sizes of the blocks") +
           Remedy::AssumeType;
  case UntypedReason::Ambiguous:
    return "calls at one line and column allocate different types; put them on "
           "lines of their own";
  case UntypedReason::Damaged:
    return "damaged debug info; build the program again";
  }
  return {};
}

Error requireHistograms(const Report &R) {
  const Profile &P = R.profile();
  if (P.Contexts.empty() || llvm::any_of(P.Contexts, [](const Context &C) {
        return !C.Histogram.empty();
      }))
    return Error::success();
  return fail(Remedy::BuildWithHistograms,
              "{0}; compile with -g -mllvm -memprof-histogram",
              P.Source.hasGuidsOnly()
                  ? "an indexed profile has neither histograms nor addresses, "
                    "so use the raw one"
                  : "the profile has no access histograms");
}

/// "List::Node" of "List<Item>::Node".
static std::string withoutArguments(StringRef Name) {
  std::string Bare;
  int Depth = 0;
  for (char C : Name) {
    Depth += C == '<';
    if (Depth <= 0)
      Bare += C;
    Depth -= C == '>';
  }
  return Bare;
}

static Error select(std::vector<TypeUse> &Uses, ArrayRef<std::string> Patterns,
                    Diagnostics &Diag) {
  if (Patterns.empty())
    return Error::success();
  std::set<const Layout *> Wanted;
  for (const std::string &Pattern : Patterns) {
    if (Error Err = checkPattern(Pattern))
      return Err;
    llvm::Regex Expression(Pattern);
    bool Matched = false;
    // Who asks for Item does not mean each node that has it in its name.
    for (const TypeUse &Use : Uses)
      if (const Layout &Shape = *Use.Shape; Expression.match(
              Shape.IsOverhead ? withoutArguments(Shape.Name) : Shape.Name)) {
        Wanted.insert(&Shape);
        Matched = true;
      }
    if (!Matched)
      Diag.warning(formatStr("no allocated type matches '{0}'", Pattern));
  }
  std::erase_if(
      Uses, [&](const TypeUse &Use) { return !Wanted.contains(Use.Shape); });
  return Error::success();
}

static TypeReport reportOn(TypeUse Use, const Figures &Whole) {
  Savings Gain = savingsOf(Use);
  TypeReport Type{std::move(Use), std::move(Gain)};
  auto ForAll = [&](uint64_t Bytes) {
    return Whole.perRun(llvm::SaturatingMultiply(Bytes, Type.Objects));
  };
  Type.IdleTotal = ForAll(Type.Gain.IdleBytes);
  Type.OversizedTotal = ForAll(Type.Gain.OversizedBytes);
  if (Type.Gain.ReorderedSize)
    Type.ReorderTotal = ForAll(Type.Shape->Size - Type.Gain.ReorderedSize);

  // What happened at all must not be rounded to nothing.
  auto Divide = [&](uint64_t &Sum) {
    Sum = std::max<uint64_t>(Whole.perRun(Sum), Sum != 0);
  };
  Divide(Type.Bytes);
  Divide(Type.Objects);
  Divide(Type.Accesses);
  for (FieldUse &Field : Type.Fields)
    Divide(Field.Accesses);
  for (TypeSite &Site : Type.Sites) {
    Divide(Site.Bytes);
    Divide(Site.Allocations);
  }
  return Type;
}

using UntypedSums =
    std::map<UntypedReason,
             std::map<std::pair<RowTitle, std::string>, uint64_t>>;

static std::vector<UntypedGroup> rankUntyped(const UntypedSums &Sums,
                                             const Figures &Whole) {
  std::vector<UntypedGroup> Groups;
  for (const auto &[Reason, Sites] : Sums) {
    UntypedGroup &Group = Groups.emplace_back();
    Group.Reason = Reason;
    for (const auto &[Key, Bytes] : Sites) {
      Group.Sites.push_back({Key.first, Key.second, Whole.perRun(Bytes)});
      Group.Bytes = SaturatingAdd(Group.Bytes, Bytes);
    }
    Group.Bytes = Whole.perRun(Group.Bytes);
    std::ranges::stable_sort(Group.Sites, std::greater(), &UntypedSite::Bytes);
  }
  std::ranges::stable_sort(Groups, std::greater(), &UntypedGroup::Bytes);
  return Groups;
}

/// Fails if the lack of types is the build's or the input's, and not a site's.
static Error requireTypes(const Report &R, const UntypedSums &Sums) {
  if (llvm::any_of(llvm::make_first_range(Sums), [](UntypedReason Reason) {
        return Reason >= UntypedReason::Malloc;
      }))
    return Error::success();
  for (UntypedReason Reason :
       {UntypedReason::LineTablesOnly, UntypedReason::MissingDebugInfo,
        UntypedReason::NoDebugInfo})
    if (Sums.contains(Reason))
      return failWith("no allocation has a type: " + explain(Reason));
  if (!Sums.contains(UntypedReason::NoBinary))
    return Error::success();
  if (!R.profile().Source.has(Format::Raw))
    return fail("types come from the binary's debug info, which this input is "
                "not tied to; use the raw profile and its binary");
  if (llvm::any_of(R.profile().Modules,
                   [](const Module &M) { return M.IsMain && !M.Path.empty(); }))
    return Error::success();
  return fail(Remedy::NameBinaryOrDirectory,
              "types come from the binary's debug info, and no binary matches");
}

Expected<FieldReport> reportFields(const Report &R, BlockTypes &Types,
                                   ArrayRef<std::string> Patterns,
                                   Diagnostics &Diag) {
  const Profile &P = R.profile();
  FieldCounter Counter(R);
  UntypedSums Untyped;
  uint64_t Typed = 0;
  bool HasAccesses = false;
  for (ContextId Id : P.Contexts.ids()) {
    const Context &C = P.Contexts[Id];
    HasAccesses = HasAccesses || llvm::any_of(C.Histogram, std::identity());
    BlockType Block = Types.of(Id);
    uint64_t Bytes = Block.Shape ? Counter.add(Id, Block) : 0;
    Typed = SaturatingAdd(Typed, Bytes);
    if (uint64_t Rest = C.Stats[Field::TotalSize] - Bytes) {
      uint64_t &Sum =
          Untyped[Block.Reason][{titleOf(R, GroupBy::Site, R.siteOf(Id)),
                                 Block.Shape ? "empty arrays" : Block.Detail}];
      Sum = SaturatingAdd(Sum, Rest);
    }
  }
  if (Error Err = Types.failure())
    return Err;
  if (!Typed)
    if (Error Err = requireTypes(R, Untyped))
      return Err;

  if (Typed && !HasAccesses && !R.filteredOut().Contexts)
    Diag.warning("every histogram is zero; clang 19 needs -mllvm "
                 "-memprof-use-callbacks to count accesses");
  if (auto It = Untyped.find(UntypedReason::Damaged); It != Untyped.end())
    Diag.warning("damaged debug info: " +
                 printable(It->second.begin()->first.second));
  for (const std::string &Pattern : Types.unusedAssumptions())
    Diag.warning(formatStr("no site without a type matches '{0}'", Pattern));

  const Figures &Whole = R.kept();
  FieldReport Result;
  Result.TypedBytes = Whole.perRun(Typed);
  Result.UntypedBytes = Whole[Metric::Bytes] - Result.TypedBytes;
  Result.Untyped = rankUntyped(Untyped, Whole);
  for (const UntypedGroup &Group : Result.Untyped)
    if (Group.Reason == UntypedReason::SystemLibrary)
      Result.SystemBytes = std::min(Group.Bytes, Result.UntypedBytes);

  std::vector<TypeUse> Uses = std::move(Counter).finish();
  for (const TypeUse &Use : Uses) {
    Result.OverheadBytes += Use.Shape->IsOverhead ? Use.Bytes : 0;
    Result.OpaqueBytes += Use.Shape->isOpaque() ? Use.Bytes : 0;
  }
  Result.OverheadBytes = Whole.perRun(Result.OverheadBytes);
  Result.OpaqueBytes = Whole.perRun(Result.OpaqueBytes);
  if (Error Err = select(Uses, Patterns, Diag))
    return Err;
  for (TypeUse &Use : Uses)
    Result.Types.push_back(reportOn(std::move(Use), Whole));
  return Result;
}

} // namespace memprof::detail
