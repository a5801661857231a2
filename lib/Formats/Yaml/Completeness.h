// Telling printed text that was cut short or edited from text that is whole.
#pragma once

#include "Model/Profile.h"
#include "Support/Diagnostics.h"

namespace memprof::detail {

/// What parsing a document has shown of its being whole.
struct DocumentTraits {
  enum class Kind : uint8_t { Dump, Records, Raw };
  Kind Is = Kind::Records;
  unsigned Line = 0;
  /// The file from the document's first key on.
  StringRef Rest;
  /// Its index among the profiles of the file, unless it is Raw.
  size_t Profile = 0;
  /// Why its GUIDs seem to have been changed; empty if they do not.
  std::string GuidWarning;

  // Of a dump.
  std::optional<uint64_t> NumMibInfo;
  unsigned NumMibInfoLine = 0;
  bool HasWholeSummary = false;
  bool HasVersion = false;
  bool HasRecordsKey = false;

  /// Of raw text: a MIB leaves out fields, as no printed one does.
  bool OmitsFields = false;
};

/// Warns of each document of \p File that shows that it was printed and is
/// incomplete, and of contexts whose listings disagree.
void checkCompleteness(StringRef File, ArrayRef<DocumentTraits> Documents,
                       ArrayRef<Profile> Profiles, Diagnostics &Diag);

} // namespace memprof::detail
