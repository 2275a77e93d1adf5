#pragma once

#include "readers/hdf5/handle.h"
#include "writers/netcdf_zarr/values.h"

namespace packscope::netcdf_zarr {

// These throw an Error that says what Zarr cannot hold.
ValueType valueTypeOfHdf5(hid_t type);
// Without the references that attach dimension scales.
Attributes attributesOfHdf5(hid_t object);
void makeLittleEndian(hid_t type, std::span<uint8_t> elements);

// Frees what the library allocated for them.
std::vector<std::string> takeTexts(const std::vector<char*>& texts);

}  // namespace packscope::netcdf_zarr
