// Profiles in and out of memory, for the unit tests.
#pragma once

#include "Formats/Indexed/IndexedWriter.h"
#include "Formats/Raw/RawWriter.h"
#include "Formats/Yaml/YamlPrinter.h"

#include <gmock/gmock.h>

namespace memprof::detail {

struct RecordingDiagnostics : Diagnostics {
  void warning(const std::string &Message) override {
    Warnings += Message + "\n";
  }
  std::string Warnings;
};

Mib mibOf(std::initializer_list<std::pair<Field, uint64_t>> Values);

std::string rawBytes(ArrayRef<DumpDraft> Dumps);

/// Reads any format, as the loader does before it symbolizes.
Expected<Profile> tryRead(StringRef Bytes);
/// As tryRead, but throws on failure.
Profile read(StringRef Bytes);
/// The message with which \p Bytes are refused, or "accepted".
std::string refusalOf(StringRef Bytes);

/// Gives each address one frame, of a function whose GUID is the address.
void symbolizeByAddress(Profile &P);

Profile summed(Profile P);
std::string indexedBytes(const Profile &P, const IndexedOptions &Options = {});
std::string yamlText(const Profile &P, const YamlOptions &Options = {});

} // namespace memprof::detail
