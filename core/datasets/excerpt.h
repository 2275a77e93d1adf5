#pragma once

#include "core/base/units.h"
#include "core/datasets/dataset.h"

namespace packscope {

constexpr uint64_t smallestExcerptBytes = 8 * KiB;

// The number of places that an excerpt of that size is taken from.
uint64_t piecesInExcerpt(uint64_t bytes);

// About `bytes` from all over a dataset, as a small dataset whose messages are chunks already. Small chunks
// are taken whole, and the pieces of a large one are joined. It keeps the items' ranges, and the base.
Dataset excerptOf(const Dataset& dataset, uint64_t chunkBytes, uint64_t bytes);

}  // namespace packscope
