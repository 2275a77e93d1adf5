#pragma once

#include "readers/hdf5/handle.h"
#include "readers/support/json_header.h"

namespace packscope::hdf5 {

// In the order of their making.
std::vector<std::string> attributeNamesOf(hid_t object);

// Each as a list of texts or of numbers, which is empty for any other type.
JsonHeader attributesOf(hid_t object);

// For each dimension, the address of the first scale that is attached to it, or 0. None if it has no such
// list.
std::vector<uint64_t> scalesOf(hid_t dataset, size_t rank);

}  // namespace packscope::hdf5
