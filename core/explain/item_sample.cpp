#include "core/explain/item_sample.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <numbers>

#include "codecs/filters/filters.h"
#include "core/reading/item_reader.h"

namespace packscope {
namespace {

Dimensions pieceShapeOf(const ListedItem& item) {
  const Dimensions grid = item.grid();
  const bool hasChunks = item.storedChunk.size() == grid.size();
  return joinedCells(grid, hasChunks ? item.storedChunk : Dimensions(grid.size(), 1),
                     (item.isDecodedWhole() ? pieceBytes : MiB) / item.gridUnitBytes());
}

// Of the cells that start at `origin`, the one that holds `position`, as far as it lies in `within`.
Box cellAround(const Dimensions& position, const Dimensions& cell, const Dimensions& origin,
               const Box& within) {
  Box box{origin, cell};
  for (size_t i = 0; i < cell.size(); ++i) box.start[i] += (position[i] - origin[i]) / cell[i] * cell[i];
  return overlapOf(box, within).value();
}

// Each costs a decoded item a whole chunk, and records show only in a long one.
uint64_t countOfWindows(const ListedItem& item, uint64_t bytes) {
  if (item.isDecodedWhole()) return 1;
  if (item.type == untyped) return std::clamp<uint64_t>(bytes / (128 * KiB), 1, 8);
  return item.where == ListedItem::Where::Decoded ? 4 : std::clamp<uint64_t>(bytes / (16 * KiB), 4, 32);
}

std::vector<Box> windowsIn(const ListedItem& item, uint64_t bytes) {
  const uint64_t count = countOfWindows(item, bytes);
  // A plain file's grid is of bytes, and its numbers stay whole.
  const uint64_t elements = std::max<uint64_t>(bytes / count / 64 * 64 / item.gridUnitBytes(), 1);
  const Dimensions pieceShape = pieceShapeOf(item);
  const Dimensions ones(pieceShape.size(), 1);
  const std::vector<Box> written = item.writtenBoxes();
  const uint64_t all = item.bytes / item.gridUnitBytes();
  std::vector<Box> windows;
  auto box = written.begin();
  for (uint64_t i = 0, passed = 0; i < count; ++i) {
    // Even steps could meet the same place of every plane.
    const double share =
        (static_cast<double>(i) + std::fmod(0.5 + static_cast<double>(i) * std::numbers::phi, 1)) /
        static_cast<double>(count);
    const auto index = static_cast<uint64_t>(share * static_cast<double>(all - 1));
    while (box + 1 != written.end() && index >= passed + box->count()) passed += box++->count();
    const Dimensions position = Box{positionAt(std::min(index - passed, box->count() - 1), box->size), ones}
                                    .movedBy(box->start)
                                    .start;
    const Box piece = cellAround(position, pieceShape, Dimensions(ones.size()), *box);
    const Box window = cellAround(position, joinedCells(piece.size, ones, elements), piece.start, piece);
    if (std::ranges::count(windows, window) == 0) windows.push_back(window);
  }
  return windows;
}

}  // namespace

std::vector<Box> piecesOf(const ListedItem& item) {
  const Dimensions shape = pieceShapeOf(item);
  std::vector<Box> pieces;
  for (const Box& written : item.writtenBoxes())
    forEachCell(written, shape,
                [&](const Dimensions& /*position*/, const Box& part) { pieces.push_back(part); });
  return pieces;
}

ItemSample::ItemSample(const ListedItem& item, uint64_t wantedBytes, const Read& read) {
  std::vector<Box> boxes = item.bytes <= 2 * wantedBytes ? piecesOf(item) : windowsIn(item, wantedBytes);
  uint64_t elements = 0;
  for (const Box& box : boxes) elements += box.count();
  bytes.resize(elements * item.gridUnitBytes());
  std::span<uint8_t> rest = bytes;
  for (Box& box : boxes) {
    const std::span<uint8_t> part = rest.first(box.count() * item.gridUnitBytes());
    read(box, part);
    windows.push_back({std::move(box), part});
    rest = rest.subspan(part.size());
  }
}

uint64_t packedBytesOf(std::span<const uint8_t> bytes, size_t shuffledWidth) {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                                ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  std::vector<uint8_t> shuffled(shuffledWidth > 1 ? bytes.size() : 0);
  if (!shuffled.empty()) {
    filters::shuffleRecords(shuffledWidth, bytes.data(), bytes.size(), shuffled.data());
    bytes = shuffled;
  }
  std::vector<uint8_t> packed(ZSTD_compressBound(bytes.size()));
  return std::min(
      ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size(), 1),
      packed.size());
}

}  // namespace packscope
