#pragma once

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// 0 for one that was never written. `position` counts chunks.
uint64_t storedBytesOfChunk(hid_t dataset, const Dimensions& chunk, const Dimensions& position);

// Tells a chunked item which of its chunks were written.
void findWrittenChunks(hid_t dataset, ListedItem& item, Source& source);

}  // namespace packscope::hdf5
