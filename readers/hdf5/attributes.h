#pragma once

#include "readers/hdf5/handle.h"
#include "readers/support/json_header.h"

namespace packscope::hdf5 {

// Each as a list of texts or of numbers, which is empty for any other type.
JsonHeader attributesOf(hid_t object);

}  // namespace packscope::hdf5
