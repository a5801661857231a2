// Which hint each context really gets in a finished build.
//
// The build has inlined and cloned other functions than the profiled one, but
// the inline chains of its calls still spell the same frames. So a context is
// followed from its root: find the call whose chain matches the next frames,
// and continue in the function that this call enters. For example:
//
//   context:  main:3 -> build:7 -> make:1
//   main:     call make.memprof.1      chain main:3, build:7 (build is inlined)
//   make.memprof.1:  call operator new with hint 0      chain make:1
//
// An indirect call, a call into another binary and the root of a stack lead to
// the original of a function, since only direct calls can reach a clone.
#pragma once

#include "Hints/HintedBuild.h"
#include "Hints/MatchedFrames.h"

namespace memprof::detail {

/// For each stack, the value that its call passes to operator new, if any.
using ArrivedHints = Table<StackId, std::optional<uint8_t>>;

ArrivedHints traceArrival(const MatchedFrames &View, const HintedBuild &Code);

} // namespace memprof::detail
