#include "Model/Demangle.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Demangle/Utility.h"

#include <cstdlib>

namespace memprof::detail {

static constexpr size_t LongestDemangled = 1 << 18;

namespace {
/// Each back-reference in a mangled name can double its length, so this stops
/// the demangler when it has printed enough.
class BoundedBuffer : public llvm::itanium_demangle::OutputBuffer {
public:
  using Node = llvm::itanium_demangle::Node;
  ~BoundedBuffer() override { std::free(getBuffer()); }

  void printLeft(const Node &Part) override {
    if (hasRoom())
      OutputBuffer::printLeft(Part);
  }
  void printRight(const Node &Part) override {
    if (hasRoom())
      OutputBuffer::printRight(Part);
  }
  bool hasRoom() { return ++Steps + getCurrentPosition() < LongestDemangled; }

private:
  size_t Steps = 0;
};
} // namespace

std::optional<std::string> demangle(const std::string &Linkage) {
  llvm::ItaniumPartialDemangler Parts;
  if (!Linkage.starts_with("_Z") || Linkage.size() > MaxMangledLength ||
      Parts.partialDemangle(Linkage.c_str()))
    return std::nullopt;
  BoundedBuffer Out;
  const char *Text = Parts.finishDemangle(&Out);
  return Out.hasRoom() ? std::optional<std::string>(Text) : std::nullopt;
}

} // namespace memprof::detail
