// A path as a word of a command that the user may paste.
#pragma once

#include "llvm/ADT/StringExtras.h"

#include <string>

namespace memprof::detail {

/// Quoted if a shell would take any of it for syntax.
inline std::string shellWord(llvm::StringRef Text) {
  if (!Text.empty() && llvm::all_of(Text, [](char C) {
        return llvm::isAlnum(C) || !llvm::isASCII(C) ||
               llvm::StringRef("%+,-./:=@_").contains(C);
      }))
    return Text.str();
  return "'" + llvm::join(llvm::split(Text, '\''), R"('\'')") + "'";
}

} // namespace memprof::detail
