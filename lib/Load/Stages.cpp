#include "Load/Stages.h"

#include "Load/Coverage.h"
#include "Model/Sum.h"

namespace memprof::detail {

Expected<Symbolized> symbolize(Folded Sum, unsigned Threads,
                               Diagnostics &Diag) {
  Symbolized Named{std::move(Sum)};
  Profile &P = Named.Parts.Sum;
  ModuleSymbols &Symbols = *Named.Parts.Symbols;
  if (Error Err = Symbols.examine(P).moveInto(Named.Found))
    return Err;
  enterFrames(P, Named.Found, Threads);
  judgeStackEnds(P, Named.Found);
  if (!P.Modules.empty())
    Diag.detail(Coverage(P, Named.Found).describe(Symbols));
  if (P.Source.HasEstimatedDensities ||
      (Named.Parts.Exported &&
       Named.Parts.Exported->Source.HasEstimatedDensities))
    Diag.note("raw version 1 has no access densities, so they are estimated "
              "from each context's totals");
  return Named;
}

CompilerProfile compilerView(Symbolized Named, unsigned Threads,
                             Diagnostics &Diag) {
  Profile &P = Named.Parts.Sum;
  Coverage(P, Named.Found).reportProblems(/*LosesFrames=*/true, Diag);
  reportLosses(applyCompilerView(P, Named.Found, Threads), Diag);
  return CompilerProfile(std::move(P));
}

SourceProfile fullView(Symbolized Named, Diagnostics &Diag) {
  Profile &P = Named.Parts.Sum;
  Coverage(P, Named.Found).reportProblems(/*LosesFrames=*/false, Diag);
  applyFullView(P, Named.Found);
  if (!Named.Parts.Exported)
    return SourceProfile(std::move(P));
  Accumulator Both(Summing::EqualStacks);
  if (P.Source.Inputs)
    Both.add(std::move(P));
  Both.add(std::move(*Named.Parts.Exported));
  return SourceProfile(Both.take());
}

void sum(CompilerProfile &P, unsigned Threads, Diagnostics &Diag) {
  Diag.progress("summing", 0, 0);
  sumEqualContexts(*P, FrameEquality::Compiler, Threads);
}

void sum(SourceProfile &P, unsigned Threads, Diagnostics &Diag) {
  Diag.progress("summing", 0, 0);
  sumEqualContexts(*P, FrameEquality::Source, Threads);
}

} // namespace memprof::detail
