// Messages and failures as the public API returns them.
#pragma once

#include "Support/Diagnostics.h"
#include "Support/Error.h"
#include "memprof/Result.h"

namespace memprof::detail {

struct MessageList : Diagnostics {
  void note(const Message &Text) override {
    Texts.push_back("note: " + Text.text());
  }
  void warning(const Message &Text) override {
    Texts.push_back("warning: " + Text.text());
  }

  std::vector<std::string> Texts;
};

template <typename T> Result<T> failure(Error Cause) {
  return {std::nullopt, llvm::toString(std::move(Cause))};
}

} // namespace memprof::detail
