// Parsing a command's flags, apart from those that LLVM registers for itself.
#pragma once

#include "Commands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

namespace memprof::detail {

namespace cl = llvm::cl;

/// While it lives, flags go into a subcommand of their own. In LLVM's global
/// registry, the thresholds would clash with LLVM's options of the same names.
class FlagScope {
public:
  explicit FlagScope(StringRef Name);
  FlagScope(const FlagScope &) = delete;
  ~FlagScope();

private:
  struct Scope : cl::SubCommand {
    using SubCommand::SubCommand;
    ~Scope() { unregisterSubCommand(); }
  };
  Scope Flags;
};

/// Every flag needs this modifier. It adds the flag to the current FlagScope,
/// under a heading of the help.
struct FlagGroup {
  cl::OptionCategory &Heading;
  void apply(cl::Option &Flag) const;
};
FlagGroup commandFlag();
FlagGroup inputFlag();
FlagGroup symbolFlag();
FlagGroup thresholdFlag();
FlagGroup counterFlag();

/// Names a one-letter flag. Named directly, it could be grouped with others,
/// and an unknown --foo would be answered as a misuse of -f.
struct Letter {
  StringRef Name;
  void apply(cl::Option &Flag) const { Flag.ArgStr = Name; }
};

/// A parser of enum values whose error message lists the valid ones.
template <typename T> struct ChoiceParser : cl::parser<T> {
  using cl::parser<T>::parser;

  bool parse(cl::Option &Flag, StringRef Name, StringRef Text, T &Value) {
    std::vector<StringRef> Choices;
    Choices.reserve(this->getNumOptions());
    for (unsigned I = 0; I < this->getNumOptions(); ++I)
      Choices.push_back(this->getOption(I));
    if (llvm::is_contained(Choices, Text))
      return cl::parser<T>::parse(Flag, Name, Text, Value);
    return Flag.error("expected one of " + llvm::join(Choices, ", ") +
                      ", found '" + Text + "'");
  }
};
template <typename T> using Choice = cl::opt<T, false, ChoiceParser<T>>;

inline std::vector<std::string> valuesOf(const cl::list<std::string> &Flag) {
  return {Flag.begin(), Flag.end()};
}

/// Parses \p Args into the flags now alive; a failure is a UsageError. Answers
/// --help and --version itself, and exits.
Error parseWords(Arguments Args, StringRef Overview, StringRef Example);

} // namespace memprof::detail
