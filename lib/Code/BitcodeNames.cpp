#include "Code/BitcodeNames.h"

#include "Model/Guid.h"
#include "Support/CrashGuard.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace memprof::detail {

static Error collectNames(llvm::BitcodeModule &Stored,
                          std::vector<std::string> &Names) {
  llvm::LLVMContext Context;
  auto Parsed = Stored.parseModule(Context);
  if (!Parsed)
    return Parsed.takeError();
  auto Add = [&](StringRef Name) { Names.emplace_back(canonicalName(Name)); };
  for (const llvm::Function &F : **Parsed)
    if (!F.isDeclaration())
      Add(F.getName());
  llvm::DebugInfoFinder Finder;
  Finder.processModule(**Parsed);
  for (const llvm::DISubprogram *F : Finder.subprograms())
    if (F->isDefinition())
      Add(F->getLinkageName().empty() ? F->getName() : F->getLinkageName());
  return Error::success();
}

Expected<std::vector<std::string>>
bitcodeFunctionNames(llvm::MemoryBufferRef File) {
  std::vector<std::string> Names;
  auto Read = [&]() -> Error {
    // -fsplit-lto-unit puts two modules in a file.
    auto Modules = llvm::getBitcodeModuleList(File);
    if (!Modules)
      return Modules.takeError();
    for (llvm::BitcodeModule &Stored : *Modules)
      if (Error Failure = collectNames(Stored, Names))
        return Failure;
    return Error::success();
  };
  if (Error Failure = guardAgainstFaults(File.getBufferIdentifier(),
                                         File.getBufferSize(), Read))
    return fail("{0}: cannot read the LLVM bitcode: {1}",
                File.getBufferIdentifier(), llvm::toString(std::move(Failure)));
  return Names;
}

} // namespace memprof::detail
