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

std::vector<ChunkRun> cellsWithData(const ListedItem& item, const Dimensions& cell) {
  const Box all = Box::whole(cellsAcross(item.grid(), cell));
  std::vector<ChunkRun> parts;
  for (const Box& box : item.writtenBoxes()) {
    const Box cells = cellsMeeting(box, cell);
    forEachRun(cells, all, cells, [&](uint64_t first, uint64_t /*within*/, uint64_t count) {
      parts.push_back({first, count});
    });
  }
  std::ranges::sort(parts, {}, &ChunkRun::first);
  std::vector<ChunkRun> runs;
  for (const ChunkRun& part : parts) {
    if (runs.empty() || runs.back().first + runs.back().count < part.first) runs.push_back(part);
    runs.back().count = std::max(runs.back().count, part.first + part.count - runs.back().first);
  }
  return runs;
}

uint64_t bytesWhenCut(const ListedItem& item, const Cutting& cutting) {
  const Dimensions chunk = chunkOnGrid(item, cutting);
  if (chunk.empty() || (item.written.empty() && !cutting.padsChunks())) return item.bytes;
  uint64_t bytes = 0;
  for (const Box& box : boxesOf(cellsWithData(item, chunk), item.grid(), chunk)) {
    bytes += cutting.padsChunks()
                 ? arrayBytes(cellsAcross(box.size, chunk), arrayBytes(chunk, item.elementBytes))
                 : box.count() * item.elementBytes;
  }
  return bytes;
}

// HDF5's B-tree has nodes of 64 entries. When chunks come in order, a full node keeps 57 as it splits.
uint64_t chunkIndexBytes(size_t rank, uint64_t chunks) {
  constexpr uint64_t entries = 64;
  constexpr uint64_t kept = 57;
  uint64_t nodes = 1;
  for (uint64_t below = chunks; below > entries; nodes += below)
    below = (below - entries + kept - 1) / kept + 1;
  return nodes * (24 + entries * 8 + (entries + 1) * (16 + 8 * rank));
}

}  // namespace packscope
