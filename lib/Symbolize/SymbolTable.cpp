#include "Symbolize/SymbolTable.h"

#include "Symbolize/Runtime.h"

#include "llvm/Object/ELFObjectFile.h"

namespace memprof {

namespace elf = llvm::ELF;
using SymbolVisitor = llvm::function_ref<void(const FunctionSymbol &)>;

// SymbolRef checks the section table anew for every property of every symbol,
// which would be most of a small run.
template <typename ELFT>
static void visitSymbols(const llvm::object::ObjectFile &Object, unsigned Type,
                         SymbolVisitor Visit) {
  const auto *Typed =
      llvm::dyn_cast<llvm::object::ELFObjectFile<ELFT>>(&Object);
  if (!Typed)
    return;
  const llvm::object::ELFFile<ELFT> &File = Typed->getELFFile();
  // There, the lowest bit of a function's address selects an instruction set.
  uint64_t ModeBit = llvm::is_contained({elf::EM_ARM, elf::EM_MIPS},
                                        File.getHeader().e_machine);
  for (const auto &Section : llvm::cantFail(File.sections())) {
    if (Section.sh_type != Type)
      continue;
    auto Symbols = llvm::expectedToOptional(File.symbols(&Section));
    auto Names =
        llvm::expectedToOptional(File.getStringTableForSymtab(Section));
    if (!Symbols || !Names)
      return;
    const char *Source = "";
    for (const auto &Symbol : *Symbols) {
      if (Symbol.st_name >= Names->size())
        continue;
      const char *Name = Names->data() + Symbol.st_name;
      if (Symbol.getType() == elf::STT_FILE)
        Source = Name;
      else if (Symbol.getType() == elf::STT_FUNC && Symbol.isDefined() && *Name)
        Visit({Name, Symbol.st_value & ~ModeBit, Symbol.st_size,
               Symbol.getBinding() == elf::STB_LOCAL ? Source : ""});
    }
    return;
  }
}

void forEachFunctionSymbol(const ElfFile &File, SymbolVisitor Visit) {
  unsigned Type = File.HasSymbolTable ? elf::SHT_SYMTAB : elf::SHT_DYNSYM;
  visitSymbols<llvm::object::ELF64LE>(File.object(), Type, Visit);
  visitSymbols<llvm::object::ELF64BE>(File.object(), Type, Visit);
  visitSymbols<llvm::object::ELF32LE>(File.object(), Type, Visit);
  visitSymbols<llvm::object::ELF32BE>(File.object(), Type, Visit);
}

void resolveWithSymbolTable(const ElfFile &File, Batch &Work) {
  std::vector<StringRef> Names(Work.Addresses.size());
  forEachFunctionSymbol(File, [&](const FunctionSymbol &Symbol) {
    auto [First, Last] =
        Work.within(Symbol.Address, Symbol.Address + Symbol.Size);
    // Of aliases, one that gives the profiler away is the most telling.
    for (size_t I = First; I < Last; ++I) {
      // Junk PCs land in the runtime's static functions too.
      if (!Work.Answers[I].named() && isRuntimeFile(Symbol.File))
        Work.Answers[I].Why = Gap::Runtime;
      if (Names[I].empty() || roleOf(Symbol.Name) == Role::Profiler)
        Names[I] = Symbol.Name;
    }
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
