#include "Target/Bitcode.h"

#include "Model/Clones.h"
#include "Model/Guid.h"
#include "Support/ChildProcess.h"
#include "Support/Reply.h"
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

/// Parses \p File in a child process, where \p Encode writes what it wants to
/// know of each module. In this process, \p Decode is then called until it has
/// read all of that.
static Error
readModules(llvm::MemoryBufferRef File,
            llvm::function_ref<void(llvm::Module &, ReplyWriter &)> Encode,
            llvm::function_ref<void(ReplyReader &)> Decode) {
  auto Parse = [&]() -> Expected<std::string> {
    ReplyWriter Out;
    // -fsplit-lto-unit puts two modules in a file.
    auto Modules = llvm::getBitcodeModuleList(File);
    if (!Modules)
      return Modules.takeError();
    for (llvm::BitcodeModule &Stored : *Modules) {
      llvm::LLVMContext Context;
      // Without a handler, LLVM would print a warning and go on without the
      // debug info.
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
      Encode(**Parsed, Out);
    }
    return Out.take();
  };
  auto Read = [&]() -> Error {
    Expected<std::string> Reply =
        runInChild(ResourceLimits::forInput(File.getBufferSize()), Parse);
    if (!Reply)
      return Reply.takeError();
    ReplyReader In(*Reply);
    while (!In.atEnd())
      Decode(In);
    return In.takeError();
  };
  if (Error Err = Read())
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
  auto Encode = [](llvm::Module &M, ReplyWriter &Out) {
    for (const llvm::Function &F : M)
      if (!F.isDeclaration())
        Out.text(F.getName());
    llvm::DebugInfoFinder Finder;
    Finder.processModule(M);
    for (const llvm::DISubprogram *F : Finder.subprograms())
      if (F->isDefinition())
        Out.text(nameOf(*F));
  };
  std::vector<std::string> Names;
  if (Error Err = readModules(File, Encode, [&](ReplyReader &In) {
        Names.emplace_back(canonicalName(In.text()));
      }))
    return Err;
  return Names;
}

namespace {
/// What the child reports of a module. Each fact is encoded as its kind and a
/// name, which is a function's unless the comment says otherwise.
enum class ModuleFact : uint8_t {
  SourceFile,  ///< The name is that of the module's source file.
  UsableLines, ///< The debug info is good for matching. It has no name.
  Declaration,
  Alias,
  Definition,      ///< A function without usable debug info.
  DebugDefinition, ///< A function whose calls are all reported.
  NoBuiltins,      ///< The function was compiled with -fno-builtin.
  Scope, ///< Some instruction belongs to this function, inlined or not.
  /// The function's start line, the call's line, column and kind, and the
  /// callee follow.
  Call,
};

void encodeFact(ModuleFact Fact, StringRef Name, ReplyWriter &Out) {
  Out.number(static_cast<uint64_t>(Fact));
  Out.text(Name);
}

class CallLister {
public:
  explicit CallLister(ReplyWriter &Out) : Out(Out) {}

  void list(const llvm::Function &F) {
    for (const llvm::Instruction &I : llvm::instructions(F)) {
      const llvm::DILocation *Loc = I.getDebugLoc();
      if (!Loc)
        continue;
      if (const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
          Call && !llvm::isa<llvm::IntrinsicInst>(I))
        add(*Loc, BuildCall::Made, calleeOf(*Call));
      for (; Loc->getInlinedAt(); Loc = Loc->getInlinedAt()) {
        uint64_t Callee = enterScope(*Loc);
        if (!Inlinings.insert({Loc->getInlinedAt(), Callee}).second)
          break;
        add(*Loc->getInlinedAt(), BuildCall::Inlined, Callee);
      }
    }
  }

private:
  static uint64_t calleeOf(const llvm::CallBase &Call) {
    const auto *Callee =
        llvm::dyn_cast<llvm::GlobalValue>(Call.getCalledOperand());
    return Callee ? calleeNamed(Callee->getName()) : UnknownCallee;
  }

  /// Reports the function that \p Loc is in, once, and returns its GUID.
  uint64_t enterScope(const llvm::DILocation &Loc) {
    const llvm::DISubprogram *Scope = Loc.getScope()->getSubprogram();
    auto [It, IsNew] = Guids.try_emplace(Scope);
    if (IsNew) {
      It->second = guidOf(nameAtMatching(nameOf(*Scope)));
      encodeFact(ModuleFact::Scope, nameOf(*Scope), Out);
    }
    return It->second;
  }

  void add(const llvm::DILocation &Loc, BuildCall::CallKind Kind,
           uint64_t Callee) {
    enterScope(Loc);
    const llvm::DISubprogram &Scope = *Loc.getScope()->getSubprogram();
    encodeFact(ModuleFact::Call, nameOf(Scope), Out);
    Out.number(Scope.getLine());
    Out.number(Loc.getLine());
    Out.number(Loc.getColumn());
    Out.number(Kind);
    Out.number(Callee);
  }

  ReplyWriter &Out;
  llvm::DenseMap<const llvm::DISubprogram *, uint64_t> Guids;
  llvm::DenseSet<std::pair<const llvm::DILocation *, uint64_t>> Inlinings;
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

static void encodeModule(llvm::Module &M, ReplyWriter &Out) {
  encodeFact(ModuleFact::SourceFile, M.getSourceFileName(), Out);
  bool Usable = hasLinkageNames(M);
  if (Usable)
    encodeFact(ModuleFact::UsableLines, "", Out);
  CallLister Lister(Out);
  for (const llvm::Function &F : M) {
    if (F.isDeclaration()) {
      encodeFact(ModuleFact::Declaration, F.getName(), Out);
    } else if (!Usable || !F.getSubprogram()) {
      encodeFact(ModuleFact::Definition, F.getName(), Out);
    } else {
      encodeFact(ModuleFact::DebugDefinition, F.getName(), Out);
      if (F.hasFnAttribute("no-builtins"))
        encodeFact(ModuleFact::NoBuiltins, F.getName(), Out);
      Lister.list(F);
    }
  }
  for (const llvm::GlobalAlias &Alias : M.aliases())
    encodeFact(ModuleFact::Alias, Alias.getName(), Out);
}

static void decodeCall(ReplyReader &In, BuildFunction &Caller) {
  uint32_t Start = In.number();
  uint32_t Line = In.number();
  uint32_t Column = In.number();
  auto Kind = static_cast<BuildCall::CallKind>(In.number());
  Caller.addCall(Start, Line, Column, Kind, In.number());
}

Expected<bool> readBitcodeCalls(llvm::MemoryBufferRef File, Build &Into) {
  bool HasCode = false;
  bool HasLines = false;
  auto Decode = [&](ReplyReader &In) {
    auto Fact = static_cast<ModuleFact>(In.number());
    StringRef Name = In.text();
    if (Fact == ModuleFact::SourceFile) {
      Into.FileNames.insert(llvm::sys::path::filename(Name));
    } else if (Fact == ModuleFact::UsableLines) {
      HasLines = true;
    } else if (Fact == ModuleFact::NoBuiltins) {
      Into.named(Name).NoBuiltins = true;
    } else if (Fact == ModuleFact::Call) {
      decodeCall(In, Into.named(Name));
    } else {
      BuildFunction &F = Into.named(Name);
      bool IsOutOfLine = Fact == ModuleFact::DebugDefinition;
      HasCode |= IsOutOfLine || Fact == ModuleFact::Definition;
      F.Exists |= Fact != ModuleFact::Declaration;
      F.HasCallPositions |= IsOutOfLine || Fact == ModuleFact::Scope;
      F.HasOutOfLineCopy |= IsOutOfLine;
    }
  };
  if (Error Err = readModules(File, encodeModule, Decode))
    return Err;
  Into.DescribesCalls |= HasLines;
  return HasLines || !HasCode;
}

} // namespace memprof::detail
