#pragma once

#include "writers/hdf5/references.h"

// Copying what datasets and attributes hold, in bounded memory. Chunks that were never written stay so.
namespace packscope::hdf5 {

// The two have the same chunks and filters.
void copyStoredChunks(hid_t old, hid_t made, Source& source);

void copyElements(hid_t old, hid_t made, const Relinker& relinker, Source& source);
void copyAttributeValue(hid_t old, hid_t made, const Relinker& relinker);

// In pieces that follow the dataset's chunks, each of which `read` fills.
void writeElements(hid_t dataset, const std::function<void(const Box&, uint8_t* into)>& read, Source& source);

}  // namespace packscope::hdf5
