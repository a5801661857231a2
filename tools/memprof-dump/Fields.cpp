#include "Advice.h"
#include "Patterns.h"
#include "ReportFlags.h"

#include "Render/Export/FieldsJson.h"
#include "Render/Text/Fields.h"

namespace memprof::detail {

namespace {
enum class FieldsFormat : uint8_t { Text, Json };
} // namespace

/// The site and the type. A site may well contain "operator=".
static std::pair<StringRef, StringRef> splitAssumption(StringRef Text) {
  auto [Site, Type] = Text.rsplit('=');
  return {Site, Type.trim()};
}

static Error checkPatterns(const cl::list<std::string> &Types,
                           const cl::list<std::string> &Assumed,
                           Diagnostics &Diag) {
  for (const std::string &Pattern : Types)
    if (Error Err = checkPatternOf("--type", Pattern, Diag))
      return Err;
  for (const std::string &Text : Assumed) {
    auto [Site, Type] = splitAssumption(Text);
    if (Site.empty() || Type.empty())
      return fail("--assume-type: expected SITE_REGEX=TYPE, found '{0}'", Text);
    if (Error Err = checkPatternOf("--assume-type", Site, Diag))
      return Err;
  }
  return Error::success();
}

static Expected<int> runFields(Arguments Args, Console &Diag) {
  InputFlags Profiles;
  FullViewFlags Load;
  ReportFlags Scope;
  TableFlags Table;
  // A row is a type here, and has no stacks.
  for (cl::Option *Flag : std::initializer_list<cl::Option *>{
           &Table.By, &Table.Stacks, &Table.Depth})
    Flag->removeArgument();
  Choice<FieldsFormat> Format(
      "format", cl::desc("What to print"),
      cl::values(clEnumValN(FieldsFormat::Text, "text", "Layouts (default)"),
                 clEnumValN(FieldsFormat::Json, "json", "For programs")),
      commandFlag());
  cl::list<std::string> Wanted("type", cl::value_desc("REGEX"),
                               cl::desc("Only the types that match"),
                               commandFlag());
  cl::list<std::string> Assumed(
      "assume-type", cl::value_desc("SITE_REGEX=TYPE"),
      cl::desc("The type that a function or FILE:LINE allocates, where the "
               "debug info has none"),
      commandFlag());
  cl::opt<unsigned> Sites(
      "sites", cl::init(3), cl::value_desc("N"),
      cl::desc("Sites to show for each type (default: 3); 0 for all"),
      commandFlag());
  if (Error Err = parseFlags(
          Args, "Show the accesses to each field of each allocated type",
          "memprof-dump fields memprof.profraw.1234 --type=Order", Load.Run,
          Diag))
    return Err;

  Expected<ReportOptions> Options = Scope.options(Diag);
  if (!Options)
    return Options.takeError();
  if (Error Err = checkPatterns(Wanted, Assumed, Diag))
    return Err;
  Load.KeepCallsApart = true;
  Expected<LoadedReport> Loaded = loadReport(Profiles, Load, *Options, Diag);
  if (!Loaded)
    return Loaded.takeError();
  const Report &R = Loaded->R;
  if (Error Err = requireHistograms(R))
    return Err;

  Diag.progress("reading types", 0, 0);
  BlockTypes Types(R, *Loaded->Bins, /*CallsAreApart=*/true);
  for (const std::string &Text : Assumed) {
    auto [Site, Type] = splitAssumption(Text);
    if (Error Err = Types.assume(Site, Type))
      return inFile("--assume-type", std::move(Err));
  }
  Expected<FieldReport> Found = reportFields(R, Types, valuesOf(Wanted), Diag);
  if (!Found)
    return Found.takeError();
  noteCaveats(R, Diag);

  if (Format == FieldsFormat::Json)
    return statusOf(writeJson(Table.Output, Diag, [&](llvm::raw_ostream &OS) {
      writeFieldsJson(*Found, Table.rowCount(/*ForPrograms=*/true),
                      adviseByFlags, OS);
    }));
  return statusOf(Table.write(Diag, [&](Terminal &Out) {
    printFields(R, *Found, {Table.Rows, Sites}, Out);
    return Error::success();
  }));
}

static const Command FieldsCommand(60, "fields", runFields, "fields PROFILE...",
                                   "Accesses to each field of each type",
                                   Command::YieldsToFile);

} // namespace memprof::detail
