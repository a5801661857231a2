#include "Render/Export/Export.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace memprof::detail {

namespace json = llvm::json;

/// null for what is unknown. JSON cannot hold invalid UTF-8.
static json::Value textOrNull(StringRef Text) {
  if (Text.empty())
    return nullptr;
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

static void writeFrame(const Report &R, const Location &Place, const Frame &F,
                       llvm::raw_ostream &OS) {
  static constexpr std::array Origins = {"address", "record", "dwarf", "gsym",
                                         "symtab"};
  const Profile &P = R.profile();
  bool HasOffset = Place.From == Origin::Dwarf || Place.From == Origin::Record;
  auto NumberIf = [](bool Known, uint32_t Number) {
    return Known ? json::Value(Number) : nullptr;
  };
  json::OStream J(OS);
  J.object([&] {
    J.attribute("name", textOrNull(R.nameOf(F.Function).Linkage));
    J.attribute("demangled", textOrNull(R.nameOf(F.Function).Demangled));
    J.attribute("file", textOrNull(R.fileOf(F)));
    J.attribute("line", NumberIf(F.Line, F.Line));
    J.attribute("column", NumberIf(HasOffset, F.Column));
    J.attribute("inline", F.Inline);
    J.attribute("module", Place.Module == None<ModuleId>
                              ? nullptr
                              : textOrNull(P.Modules[Place.Module].name()));
    J.attribute("line_offset", NumberIf(HasOffset, F.LineOffset));
    // As text, for JavaScript's numbers have only 53 bits.
    J.attribute(
        "guid",
        textOrNull(Place.From == Origin::Address
                       ? ""
                       : formatStr("{0:x}", P.Functions[F.Function].Guid)));
    J.attribute("address", textOrNull(Place.From == Origin::Record
                                          ? ""
                                          : formatStr("{0:x}", Place.Address)));
    J.attribute("origin", Origins[static_cast<size_t>(Place.From)]);
  });
}

static void writeTotals(const Report &R, const Figures &Sum,
                        llvm::raw_ostream &OS) {
  OS << "{\"contexts\":" << Sum.Contexts;
  for (Metric Measure : AllMetrics)
    if (R.has(Measure))
      OS << ",\"" << nameOf(Measure) << "\":" << Sum[Measure];
  OS << '}';
}

/// All of a context but its stack.
static void writeFigures(const Report &R, ContextId Id, llvm::raw_ostream &OS) {
  const Context &C = R.profile().Contexts[Id];
  OS << "\"class\":\""
     << (hasAll(C.Stats.fields(), ClassFields) ? nameOf(R.classOf(Id))
                                               : "unknown")
     << '"';
  if (C.Via != Allocator::Unknown)
    OS << ",\"allocator\":"
       << (C.Via == Allocator::Malloc ? "\"malloc\"" : "\"new\"");
  OS << ",\"truncated\":" << (C.Truncated ? "true" : "false");
  for (const FieldInfo &Info : FieldTable)
    if (C.Stats.has(Info.Id))
      OS << ",\"" << Info.Name << "\":" << C.Stats[Info.Id];
  if (C.Histogram.empty())
    return;
  OS << ",\"histogram\":[";
  llvm::interleave(C.Histogram, OS, ",");
  OS << ']';
}

void exportJson(const Report &R, llvm::raw_ostream &OS) {
  const Profile &P = R.profile();
  OS << "{\"format\":\"memprof-dump\",\"version\":1,\n\"total\":";
  writeTotals(R, R.total(), OS);
  OS << ",\n\"filtered_out\":";
  writeTotals(R, R.filteredOut(), OS);

  OS << ",\n\"modules\":[";
  llvm::ListSeparator ModuleComma(",");
  for (const Module &M : P.Modules)
    OS << ModuleComma << '\n'
       << json::Value(json::Object{{"name", textOrNull(M.name())},
                                   {"path", textOrNull(M.Path)},
                                   {"build_id", textOrNull(M.Key.BuildId)},
                                   {"main", M.IsMain}});

  // Each location's part of a stack is formatted once, and then pasted.
  OS << "],\n\"frames\":[";
  Table<LocationId, std::string> Indices(P.Locations.size());
  size_t Count = 0;
  for (LocationId Place : R.usedLocations())
    for (const Frame &F : P.framesOf(Place)) {
      OS << (Count ? ",\n" : "\n");
      writeFrame(R, P.Locations[Place], F, OS);
      Indices[Place] += "," + std::to_string(Count++);
    }

  OS << "],\n\"contexts\":[";
  std::string Stack;
  for (ContextId Id : P.Contexts.ids()) {
    Stack.clear();
    for (LocationId Place : R.stackOf(Id))
      Stack += Indices[Place];
    OS << (indexOf(Id) ? ",\n" : "\n") << "{\"stack\":["
       << StringRef(Stack).substr(1) << "],";
    writeFigures(R, Id, OS);
    OS << '}';
  }
  OS << "]}\n";
}

} // namespace memprof::detail
