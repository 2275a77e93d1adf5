#pragma once

#include "readers/zarr/codecs.h"

// The filters of numcodecs that compute with numbers, whose types need not be the array's: delta,
// fixedscaleoffset, quantize, astype and packbits.
namespace packscope::zarr {

bool canUndoOnNumbers(const Codec& filter);
std::string undoOnNumbers(const Codec& filter, std::string stored);

}  // namespace packscope::zarr
