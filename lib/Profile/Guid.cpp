#include "Profile/Guid.h"

#include "llvm/Support/MD5.h"

namespace memprof {

llvm::StringRef canonicalName(llvm::StringRef Name) {
  for (llvm::StringRef Marker : {".llvm.", ".part."}) {
    size_t LastDot = Name.rfind('.');
    if (LastDot == llvm::StringRef::npos)
      break;
    if (llvm::StringRef Head = Name.take_front(LastDot + 1);
        Head.consume_back(Marker))
      Name = Head;
  }
  return Name;
}

bool hasHiddenSpace(llvm::StringRef Name) {
  return Name.contains("\u00a0") || Name.contains("\u200b") ||
         Name.contains("\u202f") || Name.contains("\ufeff");
}

uint64_t guidOf(llvm::StringRef Name) {
  return llvm::MD5Hash(canonicalName(Name));
}

} // namespace memprof
