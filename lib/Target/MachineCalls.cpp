#include "Target/MachineCalls.h"

#include "Binary/FunctionSymbols.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/TargetSelect.h"

#include <array>
#include <map>

namespace memprof::detail {

bool isHintedNew(StringRef Name) {
  return (Name.starts_with("_Znwm") || Name.starts_with("_Znam")) &&
         Name.contains("12__hot_cold_t");
}

namespace {
struct DecodedInstruction {
  uint64_t Address = 0;
  uint64_t Size = 0;
  llvm::MCInst Inst;
};

/// The parts of LLVM's MC layer that decode x86-64.
struct X86Decoder {
  static const llvm::Target &findTarget(const llvm::Triple &Triple) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
    std::string Unused;
    return *llvm::TargetRegistry::lookupTarget(Triple, Unused);
  }

  llvm::MCRegister registerNamed(StringRef Name) const {
    for (unsigned Number = 1; Number < Registers->getNumRegs(); ++Number)
      if (Name == Registers->getName(Number))
        return Number;
    return {};
  }

  const llvm::MCInstrDesc &describe(const DecodedInstruction &I) const {
    return Instructions->get(I.Inst.getOpcode());
  }

  /// The destination of a direct call or jump.
  std::optional<uint64_t> targetOf(const DecodedInstruction &I) const {
    uint64_t Address = 0;
    if ((describe(I).isCall() || describe(I).isBranch()) &&
        Analysis->evaluateBranch(I.Inst, I.Address, I.Size, Address))
      return Address;
    return std::nullopt;
  }

  /// Stops at the first bytes that are no instruction.
  std::vector<DecodedInstruction> decode(ArrayRef<uint8_t> Bytes,
                                         uint64_t Address) const {
    std::vector<DecodedInstruction> Code;
    while (!Bytes.empty()) {
      DecodedInstruction I{Address};
      if (Disassembler->getInstruction(I.Inst, I.Size, Bytes, Address,
                                       llvm::nulls()) !=
              llvm::MCDisassembler::Success ||
          !I.Size || I.Size > Bytes.size())
        break;
      Bytes = Bytes.drop_front(I.Size);
      Address += I.Size;
      Code.push_back(std::move(I));
    }
    return Code;
  }

  llvm::Triple Machine{"x86_64-unknown-linux-gnu"};
  const llvm::Target &Backend = findTarget(Machine);
  llvm::MCTargetOptions Options;
  std::unique_ptr<llvm::MCRegisterInfo> Registers{
      Backend.createMCRegInfo(Machine)};
  std::unique_ptr<llvm::MCAsmInfo> Syntax{
      Backend.createMCAsmInfo(*Registers, Machine, Options)};
  std::unique_ptr<llvm::MCSubtargetInfo> Subtarget{
      Backend.createMCSubtargetInfo(Machine, "", "")};
  std::unique_ptr<llvm::MCInstrInfo> Instructions{Backend.createMCInstrInfo()};
  std::unique_ptr<llvm::MCInstrAnalysis> Analysis{
      Backend.createMCInstrAnalysis(Instructions.get())};
  llvm::MCContext State{Machine, Syntax.get(), Registers.get(),
                        Subtarget.get()};
  std::unique_ptr<llvm::MCDisassembler> Disassembler{
      Backend.createMCDisassembler(*Subtarget, State)};
};

/// Finds the constants that a register can hold at an instruction, by walking
/// the function's control flow backwards.
class ConstantTracer {
public:
  ConstantTracer(const X86Decoder &X86, ArrayRef<DecodedInstruction> Code)
      : X86(X86), Code(Code) {
    for (size_t Index = 0; Index < Code.size(); ++Index)
      if (auto To = X86.targetOf(Code[Index]);
          To && X86.describe(Code[Index]).isBranch())
        Jumps.emplace(*To, Index);
  }

  /// Returns each constant by the address of the instruction that sets it.
  std::map<uint64_t, uint8_t> trace(size_t Start, llvm::MCRegister Argument) {
    std::map<uint64_t, uint8_t> Found;
    Seen.clear();
    addPredecessors(Start, Argument);
    while (!Pending.empty()) {
      auto [Index, Register] = Pending.pop_back_val();
      const DecodedInstruction &I = Code[Index];
      if (!X86.describe(I).hasDefOfPhysReg(I.Inst, Register, *X86.Registers) &&
          !writesPartOf(I, Register)) {
        addPredecessors(Index, Register);
        continue;
      }
      StringRef Name = X86.Instructions->getName(I.Inst.getOpcode());
      const llvm::MCOperand &Source = *std::prev(I.Inst.end());
      if (Name.starts_with("MOV") && Name.contains("ri") && Source.isImm())
        Found[I.Address] = static_cast<uint8_t>(Source.getImm());
      else if (Name.starts_with("XOR32rr") &&
               Source.getReg() == I.Inst.getOperand(0).getReg())
        Found[I.Address] = 0;
      else if (Name.starts_with("MOV") && Name.contains("rr") && Source.isReg())
        addPredecessors(Index, Source.getReg());
    }
    return Found;
  }

private:
  bool writesPartOf(const DecodedInstruction &I,
                    llvm::MCRegister Register) const {
    return X86.describe(I).getNumDefs() && I.Inst.size() &&
           I.Inst.getOperand(0).isReg() &&
           X86.Registers->regsOverlap(I.Inst.getOperand(0).getReg(), Register);
  }

  void addPredecessors(size_t Index, llvm::MCRegister Register) {
    auto Add = [&](size_t Before) {
      if (Seen.insert({Before, Register.id()}).second)
        Pending.emplace_back(Before, Register);
    };
    if (Index && !X86.describe(Code[Index - 1]).isBarrier())
      Add(Index - 1);
    for (const auto &Jump :
         llvm::make_range(Jumps.equal_range(Code[Index].Address)))
      Add(Jump.second);
  }

  const X86Decoder &X86;
  ArrayRef<DecodedInstruction> Code;
  /// The indexes of the jumps, by their destinations.
  std::multimap<uint64_t, size_t> Jumps;
  llvm::DenseSet<std::pair<size_t, unsigned>> Seen;
  llvm::SmallVector<std::pair<size_t, llvm::MCRegister>> Pending;
};

class MachineCallReader {
public:
  explicit MachineCallReader(const ModuleFiles &Files) : Files(Files) {}

  Expected<std::vector<MachineFunction>>
  read(const llvm::object::ELF64LEFile &Elf) {
    if (Error Err = readImportSlots(Elf))
      return Err;
    forEachFunctionSymbol(*Files.Debug, [&](const FunctionSymbol &Symbol) {
      if (Symbol.Size)
        Functions.push_back({Symbol.Name, Symbol.Address, Symbol.Size});
    });
    std::ranges::stable_sort(Functions, {}, &MachineFunction::Address);
    Functions.erase(
        std::ranges::unique(Functions, {}, &MachineFunction::Address).begin(),
        Functions.end());
    for (size_t Index = 0; Index < Functions.size(); ++Index) {
      MachineFunction &F = Functions[Index];
      // Symbols that overlap would have the same bytes decoded many times.
      if (Index + 1 < Functions.size())
        F.Size = std::min(F.Size, Functions[Index + 1].Address - F.Address);
      readCalls(F);
    }
    return std::move(Functions);
  }

private:
  /// Finds the GOT slots that the loader fills with a hinted operator new.
  Error readImportSlots(const llvm::object::ELF64LEFile &Elf) {
    for (const auto &Section : llvm::cantFail(Elf.sections())) {
      if (Section.sh_type != llvm::ELF::SHT_RELA || !Section.sh_link ||
          !(Section.sh_flags & llvm::ELF::SHF_ALLOC))
        continue;
      auto Symbols = Elf.getSection(Section.sh_link);
      if (!Symbols)
        return Symbols.takeError();
      auto Names = Elf.getStringTableForSymtab(**Symbols);
      if (!Names)
        return Names.takeError();
      auto Relocations = Elf.relas(Section);
      if (!Relocations)
        return Relocations.takeError();
      for (const auto &Relocation : *Relocations) {
        auto Symbol = Elf.getRelocationSymbol(Relocation, *Symbols);
        if (!Symbol)
          return Symbol.takeError();
        if (!*Symbol)
          continue;
        Expected<StringRef> Name = (*Symbol)->getName(*Names);
        if (!Name)
          return Name.takeError();
        if (isHintedNew(*Name))
          Slots[Relocation.r_offset] = *Name;
      }
    }
    return Error::success();
  }

  std::vector<DecodedInstruction> decodeAt(uint64_t Address,
                                           uint64_t Size) const {
    for (const CodeSegment &Segment : Files.Binary->Code)
      if (Segment.FileOffset && Address - Segment.Address < Segment.Size)
        return X86.decode(
            llvm::arrayRefFromStringRef(Files.Binary->bytes().substr(
                *Segment.FileOffset + (Address - Segment.Address), Size)),
            Address);
    return {};
  }

  /// The hinted operator new that \p I reaches through the GOT, if any.
  StringRef importUsedBy(const DecodedInstruction &I) const {
    auto Slot = X86.Analysis->evaluateMemoryOperandAddress(
        I.Inst, X86.Subtarget.get(), I.Address, I.Size);
    auto It = Slot ? Slots.find(*Slot) : Slots.end();
    return It == Slots.end() ? StringRef() : It->second;
  }

  /// A PLT entry jumps through the GOT, perhaps after an endbr64.
  StringRef importOfPltEntry(uint64_t Address) const {
    for (const DecodedInstruction &I : decodeAt(Address, 16))
      if (X86.describe(I).isBranch())
        return importUsedBy(I);
    return {};
  }

  void readCalls(MachineFunction &F) {
    std::vector<DecodedInstruction> Code = decodeAt(F.Address, F.Size);
    ConstantTracer Tracer(X86, Code);
    for (auto [Index, I] : llvm::enumerate(Code)) {
      if (!X86.describe(I).isCall() && !X86.describe(I).isBranch())
        continue;
      std::optional<uint64_t> To = X86.targetOf(I);
      if (To && X86.describe(I).isBranch() && *To - F.Address < F.Size)
        continue;
      MachineCall Call{I.Address};
      StringRef Name;
      if (!To) {
        Name = importUsedBy(I);
      } else if (auto It = std::ranges::lower_bound(Functions, *To, {},
                                                    &MachineFunction::Address);
                 It != Functions.end() && It->Address == *To) {
        Call.Callee = It - Functions.begin();
        Name = It->Name;
      } else if (!Slots.empty()) {
        Name = importOfPltEntry(*To);
      }
      // The hint is the last argument.
      std::map<uint64_t, uint8_t> Hints;
      if (isHintedNew(Name))
        Hints = Tracer.trace(Index, HintRegisters[Name.contains("align_val_t") +
                                                  Name.contains("nothrow_t")]);
      if (Hints.empty())
        F.Calls.push_back(Call);
      for (auto [Address, Hint] : Hints)
        F.Calls.push_back(
            {I.Address, Call.Callee, Hint, Hints.size() > 1 ? Address : 0});
    }
  }

  const ModuleFiles &Files;
  X86Decoder X86;
  /// The second to the fourth argument, in the System V ABI.
  std::array<llvm::MCRegister, 3> HintRegisters = {X86.registerNamed("ESI"),
                                                   X86.registerNamed("EDX"),
                                                   X86.registerNamed("ECX")};
  std::map<uint64_t, StringRef> Slots;
  std::vector<MachineFunction> Functions;
};
} // namespace

Expected<std::vector<MachineFunction>>
readMachineCalls(const ModuleFiles &Files) {
  const ElfFile &File = *Files.Binary;
  const auto *Object =
      llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(&File.object());
  if (!Object ||
      Object->getELFFile().getHeader().e_machine != llvm::ELF::EM_X86_64)
    return fail("{0}: hints can be read only from x86-64 code, but this is {1}",
                File.Path, File.object().getFileFormatName());
  if (Object->isRelocatableObject() ||
      llvm::none_of(File.Code, [](const CodeSegment &Segment) {
        return Segment.FileOffset.has_value();
      }))
    return fail("{0}: expected a linked executable or shared library, but this "
                "is an object file or a debug file",
                File.Path);
  auto Functions = MachineCallReader(Files).read(Object->getELFFile());
  if (!Functions)
    return inFile(File.Path, Functions.takeError());
  return Functions;
}

} // namespace memprof::detail
