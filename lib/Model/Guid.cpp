#include "Model/Guid.h"

#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/MD5.h"

namespace memprof::detail {

llvm::StringRef canonicalName(llvm::StringRef Name) {
  using llvm::sampleprof::FunctionSamples;
  // Most names have no suffix. Unique suffixes stay, as they do in LLVM's
  // GUIDs.
  if (!Name.contains('.'))
    return Name;
  return FunctionSamples::getCanonicalFnName(
      Name, {FunctionSamples::LLVMSuffix, FunctionSamples::PartSuffix});
}

bool hasHiddenSpace(llvm::StringRef Name) {
  return Name.contains("\u00a0") || Name.contains("\u200b") ||
         Name.contains("\u202f") || Name.contains("\ufeff");
}

uint64_t guidOf(llvm::StringRef Name) {
  return llvm::MD5Hash(canonicalName(Name));
}

} // namespace memprof::detail
