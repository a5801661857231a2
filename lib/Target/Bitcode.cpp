#include "Target/Bitcode.h"

#include "Model/Guid.h"
#include "Support/CrashGuard.h"
#include "Support/Text.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

namespace memprof::detail {

static Error forEachModule(llvm::MemoryBufferRef File,
                           llvm::function_ref<void(llvm::Module &)> Visit) {
  auto Read = [&]() -> Error {
    // -fsplit-lto-unit puts two modules in a file.
    auto Modules = llvm::getBitcodeModuleList(File);
    if (!Modules)
      return Modules.takeError();
    for (llvm::BitcodeModule &Stored : *Modules) {
      llvm::LLVMContext Context;
      // Or LLVM would print, and go on without the debug info.
      bool Complained = false;
      Context.setDiagnosticHandlerCallBack(
          [](const llvm::DiagnosticInfo *, void *Flag) {
            *static_cast<bool *>(Flag) = true;
          },
          &Complained);
      auto Parsed = Stored.parseModule(Context);
      if (!Parsed)
        return Parsed.takeError();
      if (Complained)
        return fail("its debug info is damaged, or of an unknown version");
      Visit(**Parsed);
    }
    return Error::success();
  };
  if (Error Err = guardAgainstFaults(File.getBufferIdentifier(),
                                     File.getBufferSize(), Read))
    return fail("{0}: cannot read the LLVM bitcode: {1}",
                File.getBufferIdentifier(),
                printable(llvm::toString(std::move(Err))));
  return Error::success();
}

static StringRef nameOf(const llvm::DISubprogram &F) {
  return F.getLinkageName().empty() ? F.getName() : F.getLinkageName();
}

Expected<std::vector<std::string>>
bitcodeFunctionNames(llvm::MemoryBufferRef File) {
  std::vector<std::string> Names;
  auto Add = [&](StringRef Name) { Names.emplace_back(canonicalName(Name)); };
  if (Error Err = forEachModule(File, [&](llvm::Module &M) {
        for (const llvm::Function &F : M)
          if (!F.isDeclaration())
            Add(F.getName());
        llvm::DebugInfoFinder Finder;
        Finder.processModule(M);
        for (const llvm::DISubprogram *F : Finder.subprograms())
          if (F->isDefinition())
            Add(nameOf(*F));
      }))
    return Err;
  return Names;
}

namespace {
class CallLister {
public:
  explicit CallLister(Build &Into) : Into(Into) {}

  void list(const llvm::Function &F) {
    for (const llvm::Instruction &I : llvm::instructions(F)) {
      const llvm::DILocation *At = I.getDebugLoc();
      if (!At)
        continue;
      if (const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
          Call && !llvm::isa<llvm::IntrinsicInst>(I))
        add(*At, BuildCall::Made, calleeOf(*Call));
      for (; At->getInlinedAt(); At = At->getInlinedAt()) {
        const BuildFunction &Callee = functionAt(*At);
        if (!Inlinings.insert({At->getInlinedAt(), &Callee}).second)
          break;
        add(*At->getInlinedAt(), BuildCall::Inlined, Callee.Guid);
      }
    }
  }

private:
  static uint64_t calleeOf(const llvm::CallBase &Call) {
    const auto *Callee =
        llvm::dyn_cast<llvm::GlobalValue>(Call.getCalledOperand());
    return Callee ? calleeNamed(Callee->getName()) : UnknownCallee;
  }

  BuildFunction &functionAt(const llvm::DILocation &At) {
    const llvm::DISubprogram *Scope = At.getScope()->getSubprogram();
    BuildFunction *&F = Known[Scope];
    if (!F) {
      F = &Into.named(nameOf(*Scope));
      F->Exists = F->Placed = true;
    }
    return *F;
  }

  void add(const llvm::DILocation &At, BuildCall::Kind Is, uint64_t Callee) {
    functionAt(At).addCall(At.getScope()->getSubprogram()->getLine(),
                           At.getLine(), At.getColumn(), Is, Callee);
  }

  Build &Into;
  llvm::DenseMap<const llvm::DISubprogram *, BuildFunction *> Known;
  llvm::DenseSet<std::pair<const llvm::DILocation *, const BuildFunction *>>
      Inlinings;
};
} // namespace

/// Plain -gmlt leaves out linkage names, and clang then matches next to
/// nothing.
static bool hasLinkageNames(const llvm::Module &M) {
  return llvm::any_of(M.debug_compile_units(), [](const auto *Unit) {
    return Unit->getDebugInfoForProfiling() ||
           Unit->getEmissionKind() == llvm::DICompileUnit::FullDebug;
  });
}

Expected<bool> readBitcodeCalls(llvm::MemoryBufferRef File, Build &Into) {
  bool HasCode = false;
  bool HasLines = false;
  if (Error Err = forEachModule(File, [&](llvm::Module &M) {
        Into.FileNames.insert(llvm::sys::path::filename(M.getSourceFileName()));
        bool Usable = hasLinkageNames(M);
        HasLines |= Usable;
        CallLister Lister(Into);
        for (const llvm::Function &F : M) {
          BuildFunction &Entry = Into.named(F.getName());
          if (F.isDeclaration())
            continue;
          HasCode = Entry.Exists = true;
          if (!Usable || !F.getSubprogram())
            continue;
          Entry.Placed = Entry.Whole = true;
          Lister.list(F);
        }
        for (const llvm::GlobalAlias &Alias : M.aliases())
          Into.named(Alias.getName()).Exists = true;
      }))
    return Err;
  Into.DescribesCalls |= HasLines;
  return HasLines || !HasCode;
}

} // namespace memprof::detail
