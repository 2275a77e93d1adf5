#pragma once

#include "core/explain/data_study.h"

namespace packscope {

std::string titleOf(const DataPicture& picture);
// "bits per value"
std::string unitOf(const DataPicture& picture);
// "zstd 1" or "zstd 1 minus tensor 2"
std::string labelOf(std::span<const RowKey> keys);

// What it shows, in one sentence. Empty if it has a problem.
std::string verdictOn(const DataPicture& picture);
// How it was made, where that limits what it tells.
std::string methodOf(const DataPicture& picture);

// Which items hold the bytes of the group that the treemap shows, and how they compress.
std::string verdictOnItems(const DataStudy& study);

// "The sign" or "Mantissa, bit 3 of 23". `place` counts from the highest.
std::string nameOfBit(const BitInformation& information, size_t place);

}  // namespace packscope
