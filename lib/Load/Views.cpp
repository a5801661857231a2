#include "Load/Views.h"

#include "Model/Guid.h"
#include "Support/Parallel.h"

#include "llvm/Support/MathExtras.h"

namespace memprof::detail {

void judgeStackEnds(Profile &P, const Findings &Found) {
  // Where a stack that had room for more has ended, any stack ends.
  Table<LocationId, uint8_t> IsRoot(P.Locations.size());
  for (const Context &C : P.Contexts)
    IsRoot[P.stackOf(C).back()] |= !C.Truncated;

  for (Context &C : P.Contexts) {
    ArrayRef<LocationId> Stack = P.stackOf(C);
    Role Leaf = Found.Locations[Stack.front()].Is;
    if (Leaf == Role::OperatorNew)
      C.Via = Allocator::OperatorNew;
    else if (Leaf == Role::Profiler && !P.framesOf(Stack.front()).empty())
      C.Via = Allocator::Malloc;

    // A whole stack ends in main, at an entry point or, more often, in libc
    // just short of one. Without symbols for the last frame there is no
    // telling.
    const Finding &Last = Found.Locations[Stack.back()];
    C.Truncated = C.Truncated && !IsRoot[Stack.back()] && Last.Named &&
                  Last.Is == Role::Program &&
                  Last.Named->Frames.back().Function != "main";
  }
}

void Tally::add(const Context &C) {
  ++Contexts;
  Bytes = llvm::SaturatingAdd(Bytes, C.Stats[Field::TotalSize]);
}

Losses applyCompilerView(Profile &P, const Findings &Found, unsigned Threads) {
  Table<LocationId, Gap> Dropped;
  for (LocationId Id : P.Locations.ids()) {
    Origin From = P.Locations[Id].From;
    Gap Why = Found.Locations[Id].Why;
    bool Keep = From == Origin::Record ||
                (From == Origin::Dwarf && Why != Gap::Runtime);
    Dropped.add(Keep ? Gap::None : Why);
  }

  // For each stack, a bit for each kind of gap that mattered. Callers beyond
  // the last kept frame do not: every stack ends in libc, and many in junk.
  Table<StackId, uint8_t> Gaps(P.Stacks.size());
  static_assert(GapCount <= 8);
  parallelRanges(Threads, P.Stacks.size(), [&](size_t Begin, size_t End) {
    for (size_t I = Begin; I < End; ++I) {
      auto Id = static_cast<StackId>(I);
      llvm::MutableArrayRef<LocationId> Stack = P.Stacks.edit(Id);
      size_t Kept = 0;
      unsigned Seen = 0;
      unsigned Inner = 0;
      for (LocationId Place : Stack) {
        if (Dropped[Place] == Gap::None) {
          Stack[Kept++] = Place;
          Inner = Seen;
        } else {
          Seen |= 1U << static_cast<unsigned>(Dropped[Place]);
        }
      }
      P.Stacks.narrow(Id, 0, Kept);
      Gaps[Id] = Kept ? Inner : Seen;
    }
  });

  Losses Lost;
  P.foldContexts([&](ContextId Id) {
    const Context &C = P.Contexts[Id];
    Lost.Input.add(C);
    unsigned Bits = Gaps[C.Stack];
    if (P.stackOf(C).empty()) {
      // Junk after a library's frame is the library's doing.
      Lost.LeftOut[std::bit_width(Bits | 1) - 1].add(C);
      return None<ContextId>;
    }
    for (; Bits; Bits &= Bits - 1)
      Lost.Shortened[std::countr_zero(Bits)].add(C);
    return Id;
  });
  return Lost;
}

static void nameAddresses(Profile &P) {
  for (LocationId Id : P.Locations.ids()) {
    const Location &Place = P.Locations[Id];
    if (Place.From != Origin::Address)
      continue;
    std::string Name = formatStr("{0:x}", Place.Address);
    if (Place.Module != None<ModuleId>)
      Name.insert(0, P.Modules[Place.Module].name() + "+");
    P.setFrames(Id, Frame{P.internFunction(guidOf(Name), Name)});
  }
}

void applyFullView(Profile &P, const Findings &Found) {
  // Contexts may share a stack, so each is judged before any is trimmed.
  Table<StackId, uint32_t> Trimmed(P.Stacks.size());
  for (const Context &C : P.Contexts) {
    ArrayRef<LocationId> Stack = P.stackOf(C);
    Role Leaf = Found.Locations[Stack.front()].Is;
    size_t Skip = P.Locations[Stack.front()].From != Origin::Record &&
                  Leaf == Role::OperatorNew;
    while (Skip < Stack.size() &&
           Found.Locations[Stack[Skip]].Is == Role::Profiler)
      ++Skip;
    Trimmed[C.Stack] = Skip;
  }
  for (StackId Id : P.Stacks.ids())
    P.Stacks.narrow(Id, Trimmed[Id], P.Stacks[Id].size() - Trimmed[Id]);
  nameAddresses(P);
}

} // namespace memprof::detail
