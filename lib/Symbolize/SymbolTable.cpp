#include "Symbolize/SymbolTable.h"

#include "Symbolize/Runtime.h"

#include "llvm/Object/ELFObjectFile.h"

namespace memprof {

void forEachFunctionSymbol(
    const ElfFile &File,
    llvm::function_ref<void(const FunctionSymbol &)> Visit) {
  const llvm::object::ELFObjectFileBase &Object = File.object();
  for (llvm::object::ELFSymbolRef Symbol :
       File.HasSymbolTable ? Object.symbols()
                           : Object.getDynamicSymbolIterators()) {
    // The accessors that cannot fail abort on a damaged table, so this one,
    // which can, goes first.
    auto Type = llvm::expectedToOptional(Symbol.getType());
    if (!Type)
      return;
    if (*Type != llvm::object::SymbolRef::ST_Function)
      continue;
    auto Section = llvm::expectedToOptional(Symbol.getSection());
    if (!Section || *Section == Object.section_end())
      continue;
    auto Name = llvm::expectedToOptional(Symbol.getName());
    auto Address = llvm::expectedToOptional(Symbol.getAddress());
    if (Name && !Name->empty() && Address)
      Visit({*Name, *Address, Symbol.getSize()});
  }
}

void resolveWithSymbolTable(const ElfFile &File, Batch &Work) {
  std::vector<StringRef> Names(Work.Addresses.size());
  forEachFunctionSymbol(File, [&](const FunctionSymbol &Symbol) {
    auto [First, Last] =
        Work.within(Symbol.Address, Symbol.Address + Symbol.Size);
    // Of aliases, one that gives the profiler away is the most telling.
    for (size_t I = First; I < Last; ++I)
      if (Names[I].empty() || roleOf(Symbol.Name) == Role::Profiler)
        Names[I] = Symbol.Name;
  });

  for (size_t I = 0; I < Names.size(); ++I) {
    Answer &A = Work.Answers[I];
    if (Names[I].empty()) {
      if (!A.named() && A.Why == Gap::NoDebugInfo && File.HasSymbolTable)
        A.Why = Gap::NoFunction;
    } else if (!A.named()) {
      A.Frames.resize(1);
      A.Frames[0].Function = Names[I];
      A.From = Origin::SymbolTable;
    }
  }
}

} // namespace memprof
