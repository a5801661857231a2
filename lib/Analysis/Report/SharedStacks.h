// The stacks of one or more reports as one tree, with each name, frame and
// caller stored once.
#pragma once

#include "Analysis/Report/Report.h"

#include "llvm/ADT/iterator.h"

#include <map>

namespace memprof::detail {

/// Numbers distinct values in the order in which they are first seen.
template <typename T> class Numbering {
public:
  uint32_t intern(T Value) {
    auto [Entry, IsNew] = Numbers.try_emplace(std::move(Value), Values.size());
    if (IsNew)
      Values.push_back(&Entry->first);
    return Entry->second;
  }
  auto values() const { return llvm::make_pointee_range(Values); }

private:
  std::map<T, uint32_t> Numbers;
  std::vector<const T *> Values;
};

class SharedStacks {
public:
  struct SharedFunction {
    uint32_t Label = 0;
    /// The distinct names that a filter tries. The first is the demangled one.
    std::vector<std::string> Names;
    auto operator<=>(const SharedFunction &) const = default;
  };
  struct SharedFrame {
    uint32_t Function = 0;
    uint32_t File = 0;
    std::string Source; ///< As Report::sourceOf gives it.
    bool IsOwn = false;
    uint32_t Module = 0;
    auto operator<=>(const SharedFrame &) const = default;
  };
  /// One inline chain, called from a stack that comes earlier.
  struct Stack {
    uint32_t Caller = 0;
    uint32_t Chain = 0;
  };

  SharedStacks();

  /// Returns each context's index in Stacks.
  Table<ContextId, uint32_t> add(const Report &R);
  /// Returns the frame's index in Frames.
  uint32_t addFrame(const Report &R, FrameRef At);

  Numbering<std::string> Labels; ///< UnknownName is the first.
  std::vector<bool> IsStandard;  ///< For each label.
  Numbering<SharedFunction> Functions;
  Numbering<std::string> Files;
  Numbering<std::string> Modules;
  Numbering<SharedFrame> Frames;
  Numbering<std::vector<uint32_t>> Chains; ///< Outermost frame first.
  std::vector<Stack> Stacks;               ///< The first is empty.

private:
  KeyTable<> StackKeys;
  /// Names can be long, so each function's are compared only once.
  std::map<const DisplayName *, std::pair<uint32_t, uint32_t>> Named;
};

} // namespace memprof::detail
