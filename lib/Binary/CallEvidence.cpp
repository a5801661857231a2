#include "Binary/CallEvidence.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

namespace memprof::detail {

static bool endsInCall(ArrayRef<uint8_t> Code) {
  auto Back = [&](size_t Count) {
    return Count <= Code.size() ? Code[Code.size() - Count] : 0;
  };
  // A direct call, or an indirect one (FF /2) with 0 to 5 bytes of operand.
  return Back(5) == 0xe8 ||
         llvm::any_of(std::array{2, 3, 4, 6, 7}, [&](size_t Size) {
           return Back(Size) == 0xff && (Back(Size - 1) & 0x38) == 0x10;
         });
}

bool endInCalls(const ElfFile &File, ArrayRef<uint64_t> Addresses,
                uint64_t Shift) {
  if (File.object().getEMachine() != llvm::ELF::EM_X86_64)
    return false;
  size_t Calls = 0;
  for (uint64_t Address : Addresses)
    for (const CodeSegment &Code : File.Code)
      if (uint64_t At = Address + Shift - Code.Address;
          At < Code.Size && Code.FileOffset)
        Calls += endsInCall(llvm::arrayRefFromStringRef(
            File.bytes().substr(*Code.FileOffset, At + 1)));
  // Some PCs are junk.
  return 4 * Calls > 3 * Addresses.size();
}

} // namespace memprof::detail
