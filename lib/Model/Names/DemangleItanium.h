// Demangles C++ names, for Demangle.h.
#pragma once

#include "Model/Names/Demangle.h"

namespace memprof::detail {

std::optional<std::string> demangleItanium(const std::string &Linkage);
std::optional<Signature> itaniumSignature(const std::string &Linkage);

} // namespace memprof::detail
