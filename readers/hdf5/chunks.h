#pragma once

#include "readers/hdf5/handle.h"

namespace packscope::hdf5 {

// Of the first element of the chunk at `position`.
std::vector<hsize_t> startOfChunk(const Dimensions& chunk, const Dimensions& position);

// 0 for one that was never written. `position` counts chunks.
uint64_t storedBytesOfChunk(hid_t dataset, const Dimensions& chunk, const Dimensions& position);

struct StoredChunk {
  std::span<const uint8_t> bytes;  // None if it was never written.
  uint32_t skippedFilters = 0;     // A bit for each.
};

// Its bytes are in `buffer`. A chunk that claims more than `fileBytes` is an Error.
StoredChunk readStoredChunk(hid_t dataset, const Dimensions& chunk, const Dimensions& position,
                            uint64_t fileBytes, std::vector<uint8_t>& buffer);

// Whether it is chunked, and does not store the chunks at its edges without their filters.
bool filtersEveryChunk(hid_t creation);

// Tells a chunked item which of its chunks were written.
void findWrittenChunks(hid_t dataset, ListedItem& item, Source& source);

}  // namespace packscope::hdf5
