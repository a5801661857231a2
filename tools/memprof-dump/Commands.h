// The commands. Each declares its flags, parses them and does its job.
#pragma once

#include "Console.h"

#include "Support/Error.h"

namespace memprof::detail {

/// The program's name, the command's, and then the command's words.
using Arguments = ArrayRef<const char *>;

/// The exit status when a gate, such as diff's, is not passed.
inline constexpr int GateFailed = 2;

/// Defining one, as a static variable in its file, adds it to the program.
struct Command {
  /// Returns the exit status, or an error, which gives the status 1.
  using Runner = Expected<int>(Arguments, Console &);
  enum NameUse : uint8_t {
    /// The name always means the command.
    Reserved,
    /// A file of this name is shown if the line is no valid call of the
    /// command.
    YieldsToFile,
  };

  /// \p Position orders the list in --help.
  Command(int Position, StringRef Name, Runner *Run, StringRef Synopsis,
          StringRef Job, NameUse Use = Reserved);

  /// By position.
  static ArrayRef<const Command *> all();

  int Position;
  StringRef Name;
  Runner *Run;
  StringRef Synopsis;
  StringRef Job;
  NameUse Use;
};

/// The words are no valid call of the command. Nothing has been done yet.
struct UsageError : llvm::ErrorInfo<UsageError> {
  /// \p Text is empty if the option parser has printed it.
  explicit UsageError(std::string Text) : Text(std::move(Text)) {}
  void log(llvm::raw_ostream &OS) const override { OS << Text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static inline char ID = 0;
  std::string Text;
};

inline Error badUsage(std::string Text) {
  return llvm::make_error<UsageError>(std::move(Text));
}

inline Expected<int> statusOf(Error Err) {
  if (Err)
    return Err;
  return 0;
}

} // namespace memprof::detail
