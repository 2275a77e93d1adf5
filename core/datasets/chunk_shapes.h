#pragma once

#include "core/datasets/cutting.h"

// The chunks that a cutting gives an array. The recipes for file formats follow the same rules.
namespace packscope {

// An array without chunks of its own gets some of at most this size.
constexpr uint64_t usualChunkBytes = 4 * MiB;

// Of the item's grid. Empty if the cutting leaves the item whole.
Dimensions chunkOnGrid(const ListedItem& item, const Cutting& cutting);

// The cells of that shape which meet a chunk that was written. Only those are data.
std::vector<ChunkRun> cellsWithData(const ListedItem& item, const Dimensions& cell);

// With the padding of the chunks at its edges, if the cutting has any.
uint64_t bytesWhenCut(const ListedItem& item, const Cutting& cutting);

// What HDF5 needs to find so many chunks.
uint64_t chunkIndexBytes(size_t rank, uint64_t chunks);

}  // namespace packscope
