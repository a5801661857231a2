#include "Parser.h"

namespace memprof::detail {

namespace {
struct Headings {
  cl::OptionCategory Command{"Command options"};
  cl::OptionCategory Inputs{"Input options"};
  cl::OptionCategory Symbols{"Symbol options"};
  cl::OptionCategory Classes{"Threshold options"};
  cl::OptionCategory Counters{"PGO counter options"};
};
} // namespace

static Headings &headings() {
  static Headings All;
  return All;
}

static cl::SubCommand *Current = nullptr;

FlagScope::FlagScope(StringRef Name) : Flags(Name) { Current = &Flags; }

FlagScope::~FlagScope() { Current = nullptr; }

void FlagGroup::apply(cl::Option &Flag) const {
  Flag.addCategory(Heading);
  Flag.addSubCommand(*Current);
}

FlagGroup commandFlag() { return {headings().Command}; }
FlagGroup inputFlag() { return {headings().Inputs}; }
FlagGroup symbolFlag() { return {headings().Symbols}; }
FlagGroup thresholdFlag() { return {headings().Classes}; }
FlagGroup counterFlag() { return {headings().Counters}; }

/// LLVM would suggest the nearest flag however far off it is.
static std::string describeUnknown(StringRef Word) {
  StringRef Name = Word.split('=').first.ltrim('-');
  size_t Least = std::min<size_t>(Name.size() / 3, 2) + 1;
  StringRef Nearest;
  for (const auto &[Known, Flag] : Current->OptionsMap)
    if (size_t Distance = Name.edit_distance(Known);
        Flag->getOptionHiddenFlag() == cl::NotHidden &&
        std::pair(Distance, Known) < std::pair(Least, Nearest)) {
      Least = Distance;
      Nearest = Known;
    }
  std::string Text = formatStr("{0} has no option '{1}'", Current->getName(),
                               Word.split('=').first);
  if (Nearest.empty())
    return Text +
           formatStr("; see 'memprof-dump {0} --help'", Current->getName());
  return Text + formatStr(". Did you mean '--{0}'?", Nearest);
}

Error parseWords(Arguments Args, StringRef Overview, StringRef Example) {
  // LLVM's own -h can be grouped with other letters, so that any unknown option
  // that starts with an h would print the help and succeed. After a first
  // parse, LLVM gives its -h to every new subcommand.
  Current->OptionsMap.erase("h");
  cl::opt<bool> ShortHelp(Letter{"h"}, cl::ReallyHidden, cl::ValueDisallowed,
                          commandFlag(), cl::callback([](const bool &) {
                            Current->OptionsMap.lookup("help")->addOccurrence(
                                0, "help", "");
                          }));
  cl::list<std::string> Unknown(cl::Sink, cl::ReallyHidden, commandFlag());
  Headings &H = headings();
  cl::HideUnrelatedOptions(
      {&H.Command, &H.Inputs, &H.Symbols, &H.Classes, &H.Counters}, *Current);
  std::string Footer = formatStr("\nEXAMPLE:\n  {0}\n", Example);

  cl::extrahelp Help(Footer);

  std::string Messages;
  llvm::raw_string_ostream OS(Messages);
  bool IsValid = cl::ParseCommandLineOptions(static_cast<int>(Args.size()),
                                             Args.data(), Overview, &OS);
  if (!Unknown.empty())
    return badUsage(describeUnknown(Unknown.front()));
  if (IsValid)
    return Error::success();
  // LLVM prints an error in an option's value by itself, and leaves this empty.
  StringRef Line = StringRef(Messages).split('\n').first;
  Line.consume_front("memprof-dump: ");
  if (Line.empty())
    return badUsage("");
  return badUsage(formatStr("{0}; see 'memprof-dump {1} --help'",
                            Line.rtrim('!'), Current->getName()));
}

} // namespace memprof::detail
