// Telling a file's format from its content.
#pragma once

#include "Support/Error.h"

namespace memprof::detail {

enum class FileKind : uint8_t {
  Raw,
  HeapTable,
  Indexed,
  OurYaml,
  Yaml, ///< It starts like YAML, but not with one of our keys.
  Json,
  Counters,   ///< PGO counters, and no heap profile.
  Unreadable, ///< It looks like a profile, but cannot be read.
  Binary,
  Other,
};

struct Identity {
  FileKind Kind = FileKind::Other;
  /// What it is, if no heap profile can be read from it.
  Message Found;
};

Identity identify(StringRef Bytes);

} // namespace memprof::detail
