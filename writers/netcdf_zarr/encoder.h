#pragma once

#include "core/items/writer_protocol.h"

namespace packscope::netcdf_zarr {

// For the few chunks that Packscope does not hand over: those of texts, and those that nothing was written
// to.
std::string encodeChunk(const ChunkCoding& coding, std::string bytes, uint64_t elementBytes);

}  // namespace packscope::netcdf_zarr
