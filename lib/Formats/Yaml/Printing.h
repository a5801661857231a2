// What the printers of the three dialects share.
#pragma once

#include "Formats/Yaml/TextSplicer.h"
#include "Formats/Yaml/YamlPrinter.h"
#include "Model/Records.h"

#include "llvm/Support/Allocator.h"

#include <functional>

namespace memprof::detail {

/// The text of each location, made when first needed.
class LocationTexts {
public:
  using Appender = std::function<void(const Frame &, std::string &Text)>;
  LocationTexts(const Profile &P, Appender Append)
      : P(P), Append(std::move(Append)), Texts(P.Locations.size()) {}

  void paste(ArrayRef<LocationId> Stack, TextSplicer &Out) {
    for (LocationId Id : Stack) {
      if (Texts[Id].empty()) {
        Scratch.clear();
        for (const Frame &F : P.framesOf(Id))
          Append(F, Scratch);
        Texts[Id] = StringRef(Scratch).copy(Storage);
      }
      Out.paste(Texts[Id]);
    }
  }

private:
  const Profile &P;
  Appender Append;
  llvm::BumpPtrAllocator Storage;
  Table<LocationId, StringRef> Texts;
  std::string Scratch;
};

/// Prints a MIB's fields, one to a line.
class MibPrinter {
public:
  /// Values start no earlier than \p KeyWidth columns after the indentation.
  MibPrinter(size_t Indent, size_t KeyWidth, FieldSet Shown);
  void print(const Mib &Stats, TextSplicer &Out) const;

private:
  /// Of one size, so that copying it takes no call.
  struct Key {
    std::array<char, 48> Text;
    size_t Size;
  };
  FieldSet Shown;
  std::array<Key, FieldTable.size()> Keys{};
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

} // namespace memprof::detail
