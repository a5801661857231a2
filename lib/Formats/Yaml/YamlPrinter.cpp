#include "Formats/Yaml/Printing.h"
#include "Formats/Yaml/Scalar.h"

namespace memprof::detail {

MibPrinter::MibPrinter(size_t Indent, size_t KeyWidth, FieldSet Shown)
    : Shown(Shown) {
  for (size_t I = 0; I < Keys.size(); ++I) {
    std::string Text =
        std::string(Indent, ' ') + FieldTable[I].Name.str() + ": ";
    Text.resize(std::max(Text.size(), Indent + KeyWidth), ' ');
    Keys[I].Size = Text.copy(Keys[I].Text.data(), Keys[I].Text.size());
  }
}

void MibPrinter::print(const Mib &Stats, TextSplicer &Out) const {
  constexpr size_t LongestLine = sizeof(Key::Text) + MaxDigits + 1;
  FieldSet Fields = Shown & Stats.fields();
  Out.emplace(Keys.size() * LongestLine, [&](char *At) {
    auto Print = [&]<size_t I>() {
      constexpr Field F = FieldTable[I].Id;
      if (!Fields.contains(F))
        return;
      std::memcpy(At, Keys[I].Text.data(), Keys[I].Text.size());
      At += Keys[I].Size;
      if (uint64_t Value = Stats[F]; Value < 10)
        *At++ = static_cast<char>('0' + Value);
      else
        At = std::to_chars(At, At + MaxDigits, Value).ptr;
      *At++ = '\n';
    };
    // Unrolled, each field has branches of its own, which are easy to predict.
    [&]<size_t... I>(std::index_sequence<I...>) {
      (Print.template operator()<I>(), ...);
    }(std::make_index_sequence<FieldTable.size()>());
    return At;
  });
}

FieldSet fieldsShown(const YamlOptions &Options) {
  return FieldSet::where(
      [&](const FieldInfo &Info) { return Info.Stable || !Options.Stable; });
}

void printSegment(const Segment &S, size_t Indent, TextSplicer &Out) {
  Out << formatStr("{0}-\n"
                   "{0}  BuildId: {1}\n"
                   "{0}  Start: 0x{2:X-}\n"
                   "{0}  End: 0x{3:X-}\n"
                   "{0}  Offset: 0x{4:X-}\n",
                   std::string(Indent, ' '),
                   S.BuildId.empty() ? "<None>" : yamlScalar(S.BuildId),
                   S.Start, S.End, S.Offset);
}

void printSummary(const Profile &P, const RecordView &View,
                  const YamlOptions &Options, TextSplicer &Out) {
  ContextSummary S = summarize(P, View, Options.Limits);
  Out << "---\n# MemProfSummary:\n#   Total contexts: " << S.Contexts << "\n";
  // Hot and cold depend on lifetimes, which vary from run to run.
  if (Options.Stable)
    return;
  Out << "#   Total cold contexts: " << S.Cold
      << "\n#   Total hot contexts: " << S.Hot
      << "\n#   Maximum cold context total size: " << S.MaxColdSize
      << "\n#   Maximum warm context total size: " << S.MaxWarmSize
      << "\n#   Maximum hot context total size: " << S.MaxHotSize << "\n";
}

void printYaml(const CompilerProfile &P, const YamlOptions &Options,
               PieceSink Sink, Diagnostics &Diag) {
  RecordView View(*P, Options.Order, Options.Threads);
  TextSplicer Out(Sink);
  printSummary(*P, View, Options, Out);
  (Options.In == Dialect::Records ? printRecords : printDump)(*P, View, Options,
                                                              Out, Diag);
}

} // namespace memprof::detail
