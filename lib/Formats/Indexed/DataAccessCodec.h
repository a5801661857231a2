// The data access section of indexed version 4.
#pragma once

#include "Model/DataAccess.h"
#include "Support/ByteReader.h"

namespace memprof::detail {

DataAccess readDataAccess(ByteReader &In);
std::string encodeDataAccess(DataAccess Data);

} // namespace memprof::detail
