#include "core/datasets/chunk_shapes.h"

#include <algorithm>

namespace packscope {
namespace {

// The shape's last sides go with the array's last dimensions. Dimensions before them get 1.
Dimensions chunkOfShape(const Dimensions& dimensions, const Dimensions& shape) {
  Dimensions chunk(dimensions.size(), 1);
  for (size_t i = 1; i <= std::min(shape.size(), chunk.size()); ++i)
    chunk[chunk.size() - i] = std::min(shape[shape.size() - i], dimensions[chunk.size() - i]);
  return chunk;
}

// As many whole rows as fit, evened out so that the last chunk needs little padding.
Dimensions chunkOfSize(const Dimensions& dimensions, uint64_t mostElements) {
  const Dimensions largest = joinedCells(dimensions, Dimensions(dimensions.size(), 1), mostElements);
  return cellsAcross(dimensions, cellsAcross(dimensions, largest));
}

}  // namespace

Dimensions chunkOnGrid(const ListedItem& item, const Cutting& cutting) {
  if (item.elementBytes == 0 || item.dimensions.empty()) return {};
  Dimensions chunk;
  if (!cutting.chunkShape.empty()) {
    chunk = chunkOfShape(item.dimensions, cutting.chunkShape);
  } else if (cutting.padsChunks()) {
    if (!cutting.mostChunkBytes && item.storedChunk.size() == item.dimensions.size()) return item.storedChunk;
    const uint64_t mostBytes = cutting.mostChunkBytes ? cutting.mostChunkBytes : usualChunkBytes;
    chunk = chunkOfSize(item.dimensions, mostBytes / item.elementBytes);
  }
  if (item.isFortranOrder) std::ranges::reverse(chunk);
  return chunk;
}

uint64_t bytesWhenCut(const ListedItem& item, const Cutting& cutting) {
  const Dimensions chunk = cutting.padsChunks() ? chunkOnGrid(item, cutting) : Dimensions();
  if (chunk.empty()) return item.bytes;
  return arrayBytes(cellsAcross(item.grid(), chunk), arrayBytes(chunk, item.elementBytes));
}

}  // namespace packscope
