// One GSYM file. LLVM's reader decodes a function anew for each address, and
// trusts the counts that it finds there.
#pragma once

#include "Support/InputFile.h"
#include "Symbolize/Answer.h"

#include "llvm/Support/DataExtractor.h"

namespace memprof::detail {

/// How deep inlined calls may nest in a GSYM file. LLVM's writer recurses.
inline constexpr size_t MaxGsymDepth = 1000;

class GsymFile {
public:
  /// Checks the header and the tables. Functions are checked as they are read.
  static Expected<GsymFile> create(StringRef Path, FileBytes Bytes);

  /// In hex.
  const std::string &uuid() const { return Uuid; }
  /// Whether \p Address lies before the start of the first function, or after
  /// the start of the last.
  bool isBeyond(uint64_t Address) const {
    return Starts.empty() || Address < Starts.front() ||
           Address > Starts.back();
  }

  /// Names what it can of the ascending \p Addresses that have no name yet.
  Error resolve(ArrayRef<uint64_t> Addresses,
                llvm::MutableArrayRef<Answer> Answers, StringPool &Strings,
                unsigned Threads) const;

private:
  class FunctionReader;
  struct Pooled;

  GsymFile(StringRef Path, FileBytes Bytes);
  Error readTables();
  Error resolvePart(ArrayRef<uint64_t> Addresses,
                    llvm::MutableArrayRef<Answer> Answers,
                    StringPool &Strings) const;
  Error damaged(Error Cause) const;

  std::string Path;
  FileBytes Bytes;
  llvm::DataExtractor Data;
  std::string Uuid;
  std::vector<uint64_t> Starts;
  uint64_t FunctionOffsets = 0;
  uint64_t FileEntries = 0;
  uint32_t FileCount = 0;
  StringRef Strings;
};

} // namespace memprof::detail
