// What the printers of the three dialects share.
#pragma once

#include "Profile/Records.h"
#include "Yaml/TextSplicer.h"
#include "Yaml/YamlPrinter.h"

#include <functional>

namespace memprof {

/// The text of each location, made when first needed.
class LocationTexts {
public:
  using Formatter = std::function<std::string(const Frame &)>;
  LocationTexts(const Profile &P, Formatter Format)
      : P(P), Format(std::move(Format)), Texts(P.Locations.size()) {}

  void paste(ArrayRef<LocationId> Stack, TextSplicer &Out) {
    for (LocationId Id : Stack) {
      if (Texts[Id].empty())
        for (const Frame &F : P.framesOf(Id))
          Texts[Id] += Format(F);
      Out.paste(Texts[Id]);
    }
  }

private:
  const Profile &P;
  Formatter Format;
  Table<LocationId, std::string> Texts;
};

/// Prints a MIB's fields, one to a line.
class MibPrinter {
public:
  /// Values start no earlier than \p KeyWidth columns after the indentation.
  MibPrinter(size_t Indent, size_t KeyWidth, FieldSet Shown);
  void print(const Mib &Stats, TextSplicer &Out) const;

private:
  FieldSet Shown;
  std::array<std::string, FieldTable.size()> Keys;
};

FieldSet fieldsShown(const YamlOptions &Options);

void printSegment(const Segment &S, size_t Indent, TextSplicer &Out);

/// The "# MemProfSummary:" comments.
void printSummary(const Profile &P, const RecordView &View,
                  const YamlOptions &Options, TextSplicer &Out);

void printDump(const Profile &P, const RecordView &View,
               const YamlOptions &Options, TextSplicer &Out, Diagnostics &Diag);
void printRecords(const Profile &P, const RecordView &View,
                  const YamlOptions &Options, TextSplicer &Out,
                  Diagnostics &Diag);

} // namespace memprof
